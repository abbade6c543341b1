// The scan's regions: choosing a class, saving shapes in the order they were drawn, and undoing.

import { announce, byId, complain, element, swatch } from "./dom.js";
import { get, send, viewUrl } from "./server.js";
import { scan, set, state, watch } from "./state.js";

const ERASER = "#ffffff";
const canEdit = Boolean(byId("undo"));
const same = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();
let added = []; // classes that were typed in, but mark nothing yet
let queue = Promise.resolve();

function classes() {
  const saved = state.regions?.classes ?? [];
  const fresh = added.filter((name) => !saved.some((one) => same(one.name, name)));
  const colourAt = (at) => scan.colours[(saved.length + at) % scan.colours.length];
  return [...saved, ...fresh.map((name, at) => ({ name, colour: colourAt(at), pixels: 0 }))];
}

const chosen = () => classes().find((one) => same(one.name, state.value)) ?? classes()[0];
export const paintColour = () => (state.isErasing ? ERASER : chosen()?.colour);

function inTurn(act) {
  queue = queue.then(act).catch((error) => complain(error.message));
  return queue;
}

async function load() {
  const regions = await get(viewUrl("regions/", { attribute: state.attribute }));
  set({ regions: { ...regions, loaded: Date.now() } });
}

export function saveShape(shape) {
  if (!state.isErasing && !chosen()) {
    byId("regions").open = true;
    byId("new-class").elements.name.focus();
    return complain("First name the class to mark, such as bruise.");
  }
  const polygon = { ...shape, ...(state.isErasing ? { erase: true } : { value: chosen().name }) };
  const attribute = state.attribute || state.regions.attribute || scan.firstAttribute;
  const unsaved = { ...shape, colour: paintColour() };
  set({ unsaved: [...state.unsaved, unsaved], shown: { ...state.shown, regions: true } });
  inTurn(async () => {
    try {
      await send("POST", scan.urls.regions, { attribute, polygons: [polygon] });
      set({ attribute });
      await load();
      complain();
      announce(polygon.erase ? "Erased." : `Marked as ${polygon.value}.`);
    } finally {
      unsaved.isSettled = true; // the stage drops it once the tiles show what was saved
      set({ unsaved: state.unsaved });
    }
  });
}

export function undo() {
  inTurn(async () => {
    const edit = state.regions.last_edit;
    if (edit) await send("POST", `${scan.urls.regions}undo/`, { edit }).finally(load);
    announce(edit ? "Undone." : "Nothing is left to undo.");
  });
}

function clearClass(value) {
  const query = new URLSearchParams({ attribute: state.regions.attribute, value });
  inTurn(() => send("DELETE", `${scan.urls.regions}?${query}`).finally(load));
}

function listed(one) {
  const count = element("span", { className: "muted" }, one.pixels ? `${one.pixels.toLocaleString("en")} px` : "");
  if (!canEdit) return element("li", {}, swatch(one.colour), element("span", {}, one.name), count);
  const radio = element("input", { type: "radio", name: "region-class", checked: one.name === chosen().name });
  radio.addEventListener("input", () => set({ value: one.name, isErasing: false }));
  const clear = element("button", { className: "link", ariaLabel: `Clear ${one.name} from this scan`, title: "Clear from this scan" }, "×");
  clear.addEventListener("click", () => clearClass(one.name));
  return element("li", {}, element("label", {}, radio, swatch(one.colour), one.name), count, one.pixels ? clear : "");
}

function show() {
  if (!state.regions) return;
  const { attribute, attributes, last_edit } = state.regions;
  const current = attribute || state.attribute || scan.firstAttribute;
  const options = [...new Set([current, ...attributes])].map((name) => new Option(name, name));
  byId("attribute").replaceChildren(...options, canEdit ? new Option("Another…", "") : "");
  byId("classes").replaceChildren(...classes().map(listed));
  byId("no-classes").hidden = classes().length > 0;
  if (canEdit) byId("undo").disabled = !last_edit;
}

function chooseAttribute({ target }) {
  const attribute = target.value || prompt("What do these regions record? Such as: tissue")?.trim();
  if (!attribute) return show();
  added = [];
  set({ attribute });
  inTurn(load);
}

function addClass(event) {
  event.preventDefault();
  const value = event.target.elements.name.value.trim();
  if (!value) return;
  added.push(value);
  event.target.reset();
  complain();
  set({ value, isErasing: false, tool: state.tool === "inspect" ? "brush" : state.tool });
  show();
  byId("stage").focus({ preventScroll: true });
}

if (location.hash === "#regions") set({ attribute: "", shown: { ...state.shown, regions: true } });
watch(["regions"], show);
byId("attribute").addEventListener("change", chooseAttribute);
byId("new-class")?.addEventListener("submit", addClass);
byId("undo")?.addEventListener("click", undo);
addEventListener("beforeunload", (event) => state.unsaved.some((one) => !one.isSettled) && event.preventDefault());
inTurn(load);
