// Paints the stage, once a frame at most: the scan on one canvas, and layers and marks on another above it.

import { camera } from "./camera.js";
import { byId } from "./dom.js";
import { drawMarks } from "./marks.js";
import { state, watch } from "./state.js";
import { fetchWanted, Layer } from "./tiles.js";

const layers = Object.fromEntries(["scan", "heat", "regions", "saturation"].map((name) => [name, new Layer()]));
let isDue = false;

function scanQuery() {
  const { mode, component } = state;
  if (mode === "band") return { layer: "bands", planes: state.band, on_fruit: state.onFruit };
  if (mode === "false") return { layer: "bands", planes: state.colours, on_fruit: state.onFruit };
  if (mode === "natural") return { layer: mode };
  const planes = state.componentColours ? [component, component + 1, component + 2] : component;
  return { layer: mode, planes, without_shading: state.withoutShading };
}

function overlayQueries() {
  const { heat, regions } = state;
  const isMarked = regions?.classes.some((one) => one.pixels);
  return {
    heat: heat?.legend && { prediction: heat.id },
    regions: isMarked && { attribute: regions.attribute, loaded: regions.loaded },
    saturation: {},
  };
}

function cleared(canvas) {
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, camera.width, camera.height);
  return context;
}

function paint() {
  isDue = false;
  if (!state.camera) return;
  const below = byId("scan-canvas");
  const queries = overlayQueries();
  // Under heat the scan is a dim grey, so that all colour means something.
  const underHeat = queries.heat && state.shown.heat ? state.opacity.heat : 0;
  const brightness = state.brightness * (1 - 0.3 * underHeat);
  below.style.filter = `grayscale(${underHeat}) brightness(${brightness}) contrast(${state.contrast})`;
  layers.scan.draw(cleared(below), scanQuery());

  const context = cleared(byId("marks-canvas"));
  for (const [layer, query] of Object.entries(queries)) {
    context.globalAlpha = state.opacity[layer];
    query && state.shown[layer] ? layers[layer].draw(context, { layer, ...query }) : layers[layer].forget();
  }
  context.globalAlpha = 1;
  const isWaiting = fetchWanted();
  if (!isWaiting) state.unsaved = state.unsaved.filter((one) => !one.isSettled);
  drawMarks(context);
  byId("stage").ariaBusy = isWaiting;
}

watch(null, () => {
  if (!isDue) requestAnimationFrame(paint);
  isDue = true;
});
