// What pressing, dragging and releasing do with each tool. Mouse, touch and keyboard all come through here.

import { camera, isInside, nearestPixel } from "./camera.js";
import { pin } from "./pins.js";
import { paintColour, saveShape } from "./regions.js";
import { set, state, watch } from "./state.js";

const STAMP_REACH = 12; // 25 × 25 pixels
const CLOSING_DISTANCE = 9; // on the screen
const MOST_POINTS = 2000;

const rectangle = ([left, top], [right, bottom]) => [[left, top], [right, top], [right, bottom], [left, bottom]];
const stamp = ([x, y]) => rectangle([x - STAMP_REACH, y - STAMP_REACH], [x + STAMP_REACH, y + STAMP_REACH]);
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) * camera.scale;
const sketch = (shape) => set({ draft: { ...state.draft, ...shape, colour: state.task ? undefined : paintColour() } });

function extend(pixel) {
  const points = state.draft?.points ?? [];
  if (String(points.at(-1)) === String(pixel)) return;
  sketch({ points: [...(points.length < MOST_POINTS ? points : points.filter((_, at) => at % 2)), pixel] });
}

/** A task's shape waits for its Save button; a region is saved at once. */
function complete(shape) {
  if (state.task) return set({ draft: { ...shape, isDone: true } });
  set({ draft: null });
  saveShape(shape);
}

function outlineAround([x, y]) {
  const context = new OffscreenCanvas(1, 1).getContext("2d");
  return Object.values(state.outlines).find((points) => {
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    return context.isPointInPath(x, y);
  });
}

const TOOLS = {
  inspect: { click: (pixel) => isInside(pixel) && pin(pixel), pans: true },
  stamp: { click: (pixel) => isInside(pixel) && complete({ points: stamp(pixel) }), pans: true },
  fill: { click: (pixel) => outlineAround(pixel) && complete({ points: outlineAround(pixel) }), pans: true },
  rectangle: {
    press(pixel) {
      if (!state.draft?.corner) set({ draft: { corner: nearestPixel(pixel), points: [nearestPixel(pixel)] } });
    },
    move: (pixel) => state.draft?.corner && sketch({ points: rectangle(state.draft.corner, nearestPixel(pixel)) }),
    release(pixel) {
      const [corner, opposite] = [state.draft.corner, nearestPixel(pixel)];
      if (corner[0] !== opposite[0] && corner[1] !== opposite[1]) complete({ points: rectangle(corner, opposite) });
    },
  },
  polygon: {
    press(pixel) {
      if (state.draft?.isDone) set({ draft: null });
      const points = state.draft?.points ?? [];
      const closes = () => apart(points[0], pixel) < CLOSING_DISTANCE || apart(points.at(-1), pixel) < 2;
      if (points.length > 2 && closes()) return finish();
      extend(nearestPixel(pixel));
      sketch({ isOpen: true, pressed: points.length });
    },
    drag(pixel) {
      if (state.draft?.isOpen && apart(state.draft.points.at(-1), pixel) > 5) extend(nearestPixel(pixel));
    },
    release() {
      if (state.draft?.pressed === 0 && state.draft.points.length > 8) finish(); // drawn round in one go
    },
  },
  brush: {
    press: (pixel) => sketch({ points: [pixel], brush: state.brush }),
    drag: extend,
    release() {
      const { points, brush } = state.draft;
      points.some(isInside) ? complete({ points, brush }) : cancel();
    },
  },
};

export const tool = () => TOOLS[state.tool];
export const cancel = () => set({ draft: null });

export function finish() {
  if (state.draft?.isOpen && state.draft.points.length > 2) complete({ points: state.draft.points });
}

export function takeBackPoint() {
  if (state.draft?.isOpen) state.draft.points.length > 1 ? sketch({ points: state.draft.points.slice(0, -1) }) : cancel();
}

/** What the tool would mark where the pointer is. */
export function cursorShape() {
  const { pointer, draft } = state;
  if (!pointer) return null;
  if (state.tool === "stamp") return { points: stamp(pointer), colour: paintColour() };
  if (state.tool === "brush" && !draft) return { points: [pointer], brush: state.brush, colour: paintColour() };
  if (draft?.isOpen) return { points: [draft.points.at(-1), pointer], colour: draft.colour };
  const points = state.tool === "fill" && outlineAround(pointer);
  return points ? { points, colour: paintColour() } : null;
}

watch(["tool"], cancel);
watch(["tool"], () => state.tool !== "inspect" && !state.task && set({ shown: { ...state.shown, regions: true } }));
