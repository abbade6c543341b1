// The spectrum under the pointer, and pinned ones. Pins stay from scan to scan, so that fruit can be compared.

import { announce, byId, complain, element, swatch } from "./dom.js";
import { get, viewUrl } from "./server.js";
import { bandName, scan, set, state, watch } from "./state.js";

// Okabe and Ito's colours, without the yellow that is lost on white.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a4d00", "#767676"];
let isAsking = false;

const spectrumAt = async ([x, y]) => (await get(viewUrl("spectrum/", { x, y, side: state.side }))).values;

/** One request at a time, and then for wherever the pointer has got to. */
async function follow() {
  const { pointer } = state;
  if (!pointer) return set({ spectrum: null });
  if (isAsking) return;
  isAsking = true;
  const spectrum = await spectrumAt(pointer).catch(() => null);
  isAsking = false;
  set({ spectrum });
  if (state.pointer !== pointer) follow();
}

export async function pin(pixel) {
  const values = await spectrumAt(pixel).catch((error) => complain(error.message));
  if (!values) return;
  const pins = state.pins.slice(1 - COLOURS.length); // the oldest makes room
  const free = COLOURS.findIndex((colour) => !pins.some((one) => one.colour === colour));
  const name = "ABCDEFGH"[free];
  set({ pins: [...pins, { name, colour: COLOURS[free], pixel, values, scan: scan.id, scanName: scan.name }] });
  announce(`Pinned ${name} at column ${pixel[0]}, line ${pixel[1]}.`);
}

function valueIn(values) {
  const rounded = (value) => Number(value.toPrecision(3));
  if (scan.bands <= 3) return values.map(rounded).join(", ");
  return `${rounded(values[state.band])} at ${bandName(state.band)}`;
}

function listed(one) {
  const remove = element("button", { className: "link", ariaLabel: `Remove pin ${one.name}` }, "×");
  remove.addEventListener("click", () => set({ pins: state.pins.filter((other) => other !== one) }));
  const place = one.scan === scan.id ? `x ${one.pixel[0]}, y ${one.pixel[1]}` : one.scanName;
  const value = element("span", { className: "muted" }, valueIn(one.values));
  return element("li", {}, swatch(one.colour), element("span", {}, `${one.name} · ${place}`), value, remove);
}

function download() {
  const text = (name) => `"${name.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`; // never a formula
  const bands = scan.wavelengths ?? state.pins[0].values.map((_, band) => `B${band + 1}`);
  const rows = state.pins.map((one) => [one.name, text(one.scanName), ...one.pixel, ...one.values]);
  const sheet = [["pin", "scan", "x", "y", ...bands], ...rows].join("\r\n");
  const href = URL.createObjectURL(new Blob([`\ufeff${sheet}\r\n`], { type: "text/csv" }));
  element("a", { href, download: "pinned-spectra.csv" }).click();
}

watch(["pointer"], follow);
watch(["pins", "band"], () => {
  byId("pins").replaceChildren(...state.pins.map(listed));
  byId("pin-actions").hidden = !state.pins.length;
});
watch(["pointer", "spectrum", "band"], () => {
  const { pointer, spectrum } = state;
  const text = pointer ? [`x ${pointer[0]}, y ${pointer[1]}`, spectrum && valueIn(spectrum)].filter(Boolean) : [];
  byId("readout").textContent = text.join(" · ");
  if (state.byKeyboard) announce(text.join(", "));
});
byId("download-pins").addEventListener("click", download);
byId("clear-pins").addEventListener("click", () => set({ pins: [] }));
