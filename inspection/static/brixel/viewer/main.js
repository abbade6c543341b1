// The viewer of a scan's page. Each module does one job, and they meet in state.js.

import "./display.js";
import "./stage.js";
import "./pointer.js";
import "./keyboard.js";
import "./chart.js";
import "./heat.js";
import "./tasks.js";
import { byId, complain } from "./dom.js";
import { get, viewUrl } from "./server.js";
import { set, state, watch } from "./state.js";

const HINTS = {
  inspect: "Click to pin a spectrum. Drag to pan, and scroll or pinch to zoom.",
  rectangle: "Drag from corner to corner. Shift-drag or two fingers pan.",
  stamp: "Click to mark 25 × 25 pixels.",
  polygon: "Click each corner and then the first again, or draw round in one go.",
  brush: "Paint over the pixels. Shift-drag or two fingers pan.",
  fill: "Click a fruit to mark all of it.",
};

watch(["tool", "isErasing"], () => {
  byId("stage").dataset.tool = state.tool;
  byId("hint").textContent = `${state.isErasing && state.tool !== "inspect" ? "Erasing. " : ""}${HINTS[state.tool]}`;
  if (byId("brush")) byId("brush").parentElement.hidden = state.tool !== "brush";
});

get(viewUrl("")).then(set, (error) => complain(error.message));
