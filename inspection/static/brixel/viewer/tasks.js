// Drawing that ends in a form: a fruit's outline and the white panel. Also the tray grid's preview.

import { frame, reveal } from "./camera.js";
import { byId } from "./dom.js";
import { scan, set, state, watch } from "./state.js";

const TOOL_OF_TASK = { outline: "polygon", panel: "rectangle" };

function boxOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { top, left, height: Math.max(...ys) - top + 1, width: Math.max(...xs) - left + 1 };
}

for (const button of document.querySelectorAll("[data-task]")) {
  const { task: kind, fruit = "" } = button.dataset;
  button.addEventListener("click", () => {
    set({ task: { kind, fruit }, tool: TOOL_OF_TASK[kind] });
    const redrawn = scan.fruit.find((one) => String(one.id) === fruit);
    if (redrawn) frame(redrawn.box);
    byId("stage").focus();
  });
}

for (const form of document.querySelectorAll("form.task")) {
  form.addEventListener("reset", () => set({ task: null, tool: "inspect" }));
  watch(["task", "draft"], () => {
    form.hidden = state.task?.kind !== form.dataset.kind;
    if (form.hidden) return;
    const points = state.draft?.points ?? [];
    const { fruit, polygon, box } = form.elements;
    form.querySelector("button").disabled = points.length < 3;
    if (box) box.value = JSON.stringify(boxOf(points));
    else [fruit.value, polygon.value] = [state.task.fruit, JSON.stringify(points)];
  });
}
byId("tools")?.addEventListener("input", () => set({ task: null }));

for (const row of document.querySelectorAll("[data-position]")) {
  const { position, box } = scan.fruit.find((one) => String(one.position) === row.dataset.position);
  row.addEventListener("pointerenter", () => set({ chosen: position }));
  row.addEventListener("focusin", () => {
    set({ chosen: position });
    reveal([box.left + box.width / 2, box.top + box.height / 2], 120);
  });
  for (const leaving of ["pointerleave", "focusout"]) row.addEventListener(leaving, () => set({ chosen: null }));
  row.querySelector("[data-zoom]").addEventListener("click", () => frame(box));
}

function previewGrid() {
  const [rows, columns] = ["rows", "columns"].map((name) => Number(byId("grid").elements[name].value));
  const isSound = byId("tray").open && rows >= 1 && columns >= 1 && rows * columns <= 2000;
  set({ grid: isSound ? { rows, columns } : null });
}
byId("grid")?.addEventListener("input", previewGrid);
byId("tray")?.addEventListener("toggle", previewGrid);
