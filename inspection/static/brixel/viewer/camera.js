// Which part of the scan is on the stage. Screen places are CSS pixels from the stage's corner.

import { byId, clamp } from "./dom.js";
import { scan, set } from "./state.js";

const KEY = "brixel-viewer-camera";
const CLOSEST = 48;
const MARGIN = 16;
const stage = byId("stage");

export const camera = { x: scan.width / 2, y: scan.height / 2, scale: 1, isFitted: true, width: 1, height: 1 };

const left = JSON.parse(sessionStorage.getItem(KEY));
if (left?.scan === scan.id) Object.assign(camera, left.camera);
addEventListener("pagehide", () => sessionStorage.setItem(KEY, JSON.stringify({ scan: scan.id, camera })));

export const toScan = ([x, y]) => [
  camera.x + (x - camera.width / 2) / camera.scale,
  camera.y + (y - camera.height / 2) / camera.scale,
];
export const toScreen = ([x, y]) => [
  (x - camera.x) * camera.scale + camera.width / 2,
  (y - camera.y) * camera.scale + camera.height / 2,
];
export const middleOf = ([x, y]) => toScreen([x + 0.5, y + 0.5]);
export const pixelAt = (place) => toScan(place).map(Math.floor);
export const isInside = ([x, y]) => x >= 0 && y >= 0 && x < scan.width && y < scan.height;
export const nearestPixel = ([x, y]) => [clamp(x, 0, scan.width - 1), clamp(y, 0, scan.height - 1)];

// While a window is resized, the stage can be smaller than its margins.
const room = (side) => Math.max(side - 2 * MARGIN, 1);
const fittingScale = () => Math.min(room(camera.width) / scan.width, room(camera.height) / scan.height, CLOSEST);

function move(x, y, scale, isFitted = false) {
  Object.assign(camera, { x: clamp(x, 0, scan.width), y: clamp(y, 0, scan.height), scale, isFitted });
  set({ camera });
}

export const fit = () => move(scan.width / 2, scan.height / 2, fittingScale(), true);
export const pan = (dx, dy) => move(camera.x - dx / camera.scale, camera.y - dy / camera.scale, camera.scale);

/** Keeps what lies at `place` where it is. */
export function zoom(factor, place = [camera.width / 2, camera.height / 2]) {
  const scale = clamp(camera.scale * factor, fittingScale() / 2, CLOSEST);
  const [x, y] = toScan(place);
  move(x - (place[0] - camera.width / 2) / scale, y - (place[1] - camera.height / 2) / scale, scale);
}

export function frame({ top, left, height, width }) {
  const scale = Math.min(camera.width / width, camera.height / height) * 0.75;
  move(left + width / 2, top + height / 2, Math.min(scale, CLOSEST));
}

/** Pans just far enough to have this pixel on the stage. */
export function reveal(pixel, margin = 40) {
  const [x, y] = middleOf(pixel);
  const dx = clamp(x, margin, camera.width - margin) - x;
  const dy = clamp(y, margin, camera.height - margin) - y;
  if (!camera.isFitted && (dx || dy)) pan(dx, dy);
}

new ResizeObserver(() => {
  Object.assign(camera, { width: stage.clientWidth, height: stage.clientHeight });
  camera.isFitted ? fit() : set({ camera });
}).observe(stage);
