// The viewer from the keyboard. On the stage, arrows move a crosshair and Enter presses the tool there.

import { camera, fit, middleOf, nearestPixel, pixelAt, reveal, zoom } from "./camera.js";
import { step } from "./display.js";
import { byId } from "./dom.js";
import { undo } from "./regions.js";
import { set, state } from "./state.js";
import { cancel, finish, takeBackPoint, tool } from "./tools.js";

const STRIDE = 16; // on the screen
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const crosshair = () => state.pointer ?? nearestPixel(pixelAt([camera.width / 2, camera.height / 2]));

function moveCrosshair([dx, dy], event) {
  const stride = event.shiftKey ? 1 : Math.max(1, Math.round(STRIDE / camera.scale));
  const [x, y] = crosshair();
  const pointer = nearestPixel([x + dx * stride, y + dy * stride]);
  set({ pointer, byKeyboard: true });
  reveal(pointer);
  tool().move?.(pointer);
  if (state.draft?.brush) tool().drag(pointer);
}

/** The brush goes down at one press, and up at the next. */
function press() {
  const pixel = crosshair();
  set({ pointer: pixel, byKeyboard: true });
  if (tool().pans) return tool().click(pixel);
  if (state.draft?.brush) return tool().release(pixel);
  tool().press(pixel);
  if (state.tool === "rectangle") tool().release(pixel);
}

const zoomBy = (factor) => zoom(factor, state.pointer ? middleOf(state.pointer) : undefined);

const ON_STAGE = {
  ...Object.fromEntries(Object.entries(ARROWS).map(([key, way]) => [key, (event) => moveCrosshair(way, event)])),
  Enter: () => (state.draft?.isOpen && !state.byKeyboard ? finish() : press()),
  " ": press,
  Backspace: takeBackPoint,
};
const IN_VIEWER = {
  "+": () => zoomBy(1.5),
  "=": () => zoomBy(1.5),
  "-": () => zoomBy(1 / 1.5),
  0: fit,
  ",": () => step(-1),
  ".": () => step(1),
  Escape: () => (state.draft ? cancel() : set({ task: null, tool: "inspect" })),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.matches("select, textarea, input:not([type=radio], [type=checkbox], [type=range])") || event.altKey) return;
  if (event.ctrlKey || event.metaKey) return key === "z" && byId("undo") && (event.preventDefault(), undo());
  const shortcut = key.length === 1 && document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.toUpperCase())}"]`);
  const act = (target.id === "stage" && ON_STAGE[key]) || IN_VIEWER[key] || (shortcut && (() => shortcut.click()));
  if (!act) return;
  event.preventDefault();
  act(event);
});
