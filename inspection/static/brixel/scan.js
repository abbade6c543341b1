// A scan's page: drawing an outline, pasting codes, and asking before something is thrown away.

const drawing = document.getElementById("drawing");
const outline = document.getElementById("outline");
const MOST_POINTS = 1000;
let points = [];

function show(isDrawing) {
  drawing.hidden = !isDrawing;
  outline.toggleAttribute("hidden", !isDrawing);
  outline.firstElementChild.setAttribute("points", points.join(" "));
  drawing.elements.polygon.value = JSON.stringify(points);
  drawing.querySelector("button").disabled = points.length < 3;
}

function addPoint(event) {
  if (!event.buttons) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(outline.getScreenCTM().inverse());
  if (points.length >= MOST_POINTS) points = points.filter((_, index) => index % 2);
  points.push([Number(x.toFixed(1)), Number(y.toFixed(1))]);
  show(true);
}

for (const button of document.querySelectorAll("[data-draw]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    points = [];
    drawing.elements.fruit.value = button.dataset.draw;
    show(true);
    drawing.scrollIntoView({ block: "nearest" });
  });
}
outline?.addEventListener("pointerdown", addPoint);
outline?.addEventListener("pointermove", addPoint);
drawing?.addEventListener("reset", () => show(false));

document.getElementById("codes")?.addEventListener("paste", (event) => {
  const codes = event.clipboardData.getData("text").replace(/[\r\n]+$/, "").split(/\r?\n|[\t,;]/);
  if (codes.length < 2) return;
  event.preventDefault();
  const boxes = [...event.currentTarget.querySelectorAll("[name^=code-]")];
  const following = boxes.slice(boxes.indexOf(event.target));
  if (codes.length > following.length) return alert(`That is ${codes.length} codes for ${following.length} fruit.`);
  codes.forEach((code, index) => (following[index].value = code.trim()));
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
