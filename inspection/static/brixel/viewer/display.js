// The controls of how the scan is shown: its mode, bands, components, layers and zoom.

import { camera, fit, zoom } from "./camera.js";
import { byId, clamp } from "./dom.js";
import { bandName, scan, set, state, watch } from "./state.js";

/** `data-state` names what a control sets, as `band`, or part of it, as `colours.0` or `shown.fruit`. */
function bind(control) {
  const [name, part] = control.dataset.state.split(".");
  const property = control.type === "checkbox" ? "checked" : "value";
  const read = () => (typeof current() === "number" ? Number(control.value) : control[property]);
  const current = () => (part ? state[name][part] : state[name]);
  control.addEventListener("input", () => {
    set({ [name]: part ? Object.assign(structuredClone(state[name]), { [part]: read() }) : read() });
  });
  watch([name], () => {
    if (control.type === "radio") control.checked = control.value === current();
    else control[property] = current();
  });
}

const lastComponent = () => scan.components - (state.componentColours ? 3 : 1);

/** To the next band or component. From a colour picture, that is the first step into the bands. */
export function step(by) {
  if (["mnf", "pca"].includes(state.mode)) set({ component: clamp(state.component + by, 0, lastComponent()) });
  else set({ mode: "band", band: clamp(state.band + by, 0, scan.bands - 1) });
}

function describe(slider, text) {
  slider.ariaValueText = slider.nextElementSibling.value = text;
}

for (const control of document.querySelectorAll("[data-state]")) bind(control);

watch(["mode"], () => {
  for (const part of document.querySelectorAll("[data-modes]")) {
    part.hidden = !part.dataset.modes.split(" ").includes(state.mode);
  }
});
watch(["band", "colours"], () => {
  for (const slider of document.querySelectorAll("[data-bands]")) describe(slider, bandName(Number(slider.value)));
});
watch(["component", "componentColours"], () => {
  if (state.component > lastComponent()) return set({ component: lastComponent() });
  const first = state.component + 1;
  byId("component").max = lastComponent();
  describe(byId("component"), state.componentColours ? `${first}, ${first + 1}, ${first + 2}` : `${first}`);
});
watch(["brush"], () => byId("brush") && describe(byId("brush"), `${state.brush} px`));
watch(["camera"], () => (byId("zoom").textContent = `${Math.round(camera.scale * 100)}%`));

byId("zoom-in").addEventListener("click", () => zoom(1.5));
byId("zoom-out").addEventListener("click", () => zoom(1 / 1.5));
byId("fit").addEventListener("click", fit);
byId("reset-light").addEventListener("click", () => set({ brightness: 1, contrast: 1 }));
