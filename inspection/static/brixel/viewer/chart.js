// Draws the spectra. Pressing on the chart shows that band.

import { byId } from "./dom.js";
import { scan, set, state, watch } from "./state.js";

const [LEFT, TOP, RIGHT, BOTTOM] = [36, 10, 312, 138]; // the plot, in the chart's viewBox
const chart = byId("chart");
const positions = scan.wavelengths ?? Array.from({ length: scan.bands }, (_, band) => band + 1);
const across = (at) => LEFT + ((at - positions[0]) / (positions.at(-1) - positions[0])) * (RIGHT - LEFT);
let highest = 0; // it only grows while the pointer moves, so that the axis stands still

function svg(tag, attributes, text = "") {
  const made = document.createElementNS(chart.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  return made;
}

function roundStep(span) {
  const power = 10 ** Math.floor(Math.log10(span / 5));
  return power * [1, 2, 5, 10].find((times) => span / (times * power) <= 6);
}

function ticks(low, high) {
  const step = roundStep(high - low);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, at) => Number(((first + at) * step).toPrecision(6)));
}

function draw() {
  const lines = [...state.pins, ...(state.spectrum ? [{ values: state.spectrum, colour: "#1d2126" }] : [])];
  const values = lines.flatMap((line) => line.values);
  highest = values.reduce((a, b) => Math.max(a, b), state.pointer ? highest : 0);
  const low = values.reduce((a, b) => Math.min(a, b), 0);
  const high = highest > 0 ? Math.ceil(highest / roundStep(highest)) * roundStep(highest) : 1;
  const down = (value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const shown = { band: [state.band], false: state.colours }[state.mode] ?? [];
  chart.replaceChildren(
    ...ticks(low, high).flatMap((value) => [
      svg("path", { class: "rule", d: `M${LEFT} ${down(value)}H${RIGHT}` }),
      svg("text", { x: LEFT - 5, y: down(value) + 4, "text-anchor": "end" }, compact.format(value)),
    ]),
    ...ticks(positions[0], positions.at(-1)).map((at) => svg("text", { x: across(at), y: BOTTOM + 15, "text-anchor": "middle" }, at)),
    svg("text", { x: (LEFT + RIGHT) / 2, y: BOTTOM + 30, "text-anchor": "middle" }, `${scan.units} by ${scan.wavelengths ? "wavelength (nm)" : "band"}`),
    ...shown.map((band) => svg("path", { class: "shown", d: `M${across(positions[band])} ${TOP}V${BOTTOM}` })),
    ...lines.flatMap(({ values, colour, name = "" }) => [
      svg("polyline", { stroke: colour, points: values.map((value, band) => [across(positions[band]), down(value)]).join(" ") }),
      svg("text", { class: "name", x: RIGHT + 4, y: down(values.at(-1)) + 4 }, name),
    ]),
    lines.length ? "" : svg("text", { x: (LEFT + RIGHT) / 2, y: 66, "text-anchor": "middle" }, "Point at the scan. Click to pin."),
  );
}

function chooseBand(event) {
  if (!event.buttons) return;
  const { x } = new DOMPoint(event.clientX, event.clientY).matrixTransform(chart.getScreenCTM().inverse());
  const gaps = positions.map((at) => Math.abs(across(at) - x));
  set({ mode: "band", band: gaps.indexOf(Math.min(...gaps)) });
}

if (chart) {
  watch(["spectrum", "pins", "band", "colours", "mode"], draw);
  chart.addEventListener("pointerdown", chooseBand);
  chart.addEventListener("pointermove", chooseBand);
}
