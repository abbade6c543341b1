// Mouse, pen and touch on the stage: the wheel or two fingers zoom, and the tool gets the rest.

import { isInside, pan, pixelAt, zoom } from "./camera.js";
import { byId } from "./dom.js";
import { set, state } from "./state.js";
import { cancel, tool } from "./tools.js";

const CLICK_SLACK = 4;
const canvas = byId("marks-canvas");
const pressed = new Map(); // each pointer's last place
let gesture = null; // "tool", "click" until it moves, or "pan"
let start;

const placeOf = (event) => [event.offsetX, event.offsetY];
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

function point(pixel) {
  const pointer = isInside(pixel) ? pixel : null;
  if (String(pointer) !== String(state.pointer) || state.byKeyboard) set({ pointer, byKeyboard: false });
}

canvas.addEventListener("pointerdown", (event) => {
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, (start = placeOf(event)));
  if (pressed.size > 1 && gesture === "tool") cancel();
  if (pressed.size > 1 || event.button !== 0 || event.shiftKey) return (gesture = "pan");
  gesture = tool().pans ? "click" : "tool";
  point(pixelAt(start));
  tool().press?.(pixelAt(start));
});

canvas.addEventListener("pointermove", (event) => {
  const [place, before] = [placeOf(event), pressed.get(event.pointerId)];
  if (gesture === "click" && distance(place, start) > CLICK_SLACK) gesture = "pan";
  if (before && gesture === "pan") {
    const other = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
    other ? pinch(before, place, other) : pan(place[0] - before[0], place[1] - before[1]);
  } else {
    point(pixelAt(place));
    tool().move?.(pixelAt(place));
    if (gesture === "tool" && state.draft) tool().drag?.(pixelAt(place));
  }
  if (before) pressed.set(event.pointerId, place);
});

function pinch(before, place, other) {
  pan((place[0] - before[0]) / 2, (place[1] - before[1]) / 2);
  zoom(distance(place, other) / (distance(before, other) || 1), [(place[0] + other[0]) / 2, (place[1] + other[1]) / 2]);
}

function lift(event) {
  if (!pressed.delete(event.pointerId) || pressed.size) return;
  if (event.type === "pointercancel") cancel();
  else if (gesture === "click") tool().click(pixelAt(placeOf(event)));
  else if (gesture === "tool" && state.draft) tool().release(pixelAt(placeOf(event)));
  gesture = null;
}

canvas.addEventListener("pointerup", lift);
canvas.addEventListener("pointercancel", lift);
canvas.addEventListener("pointerleave", () => set({ pointer: null }));
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
canvas.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 16 : 1) * (event.ctrlKey ? 4 : 1); // a touchpad's pinch
    zoom(2 ** (-pixels / 300), placeOf(event));
  },
  { passive: false },
);
