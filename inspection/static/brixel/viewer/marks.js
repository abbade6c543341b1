// What is drawn over the scan in lines: fruit, pins, the white panel, the tray grid and shapes under way.

import { camera, middleOf, toScreen } from "./camera.js";
import { scan, state } from "./state.js";
import { cursorShape } from "./tools.js";

const OUTLINE = "#40f0c8";
const CHOSEN = "#ffd600";
const SHADOW = "#101418d8";
const LEAST_TAGGED = 22; // pixels of the screen: a smaller fruit would vanish under its tag

function trace(context, points, isClosed = true) {
  context.beginPath();
  for (const point of points) context.lineTo(...middleOf(point));
  if (points.length === 1) context.lineTo(...middleOf(points[0]));
  if (isClosed) context.closePath();
}

/** On a dark edge, so that it shows on any ground. */
function stroke(context, colour, width = 1.5) {
  for (const [strokeStyle, lineWidth] of [["#10141880", width + 2], [colour, width]]) {
    Object.assign(context, { strokeStyle, lineWidth });
    context.stroke();
  }
}

function tag(context, text, [x, y], colour = "#fff") {
  const width = context.measureText(text).width + 10;
  context.beginPath();
  context.roundRect(x - width / 2, y - 9, width, 18, 4);
  context.fillStyle = SHADOW;
  context.fill();
  context.fillStyle = colour;
  context.fillText(text, x, y + 0.5);
}

function shortened(context, text, room) {
  let letters = [...text];
  while (letters.length > 2 && context.measureText(letters.join("")).width > room) letters = [...letters.slice(0, -2), "…"];
  return letters.join("");
}

function drawFruit(context) {
  const inView = scan.fruit.filter(({ box }) => {
    const [left, top] = toScreen([box.left, box.top]);
    const [right, bottom] = toScreen([box.left + box.width, box.top + box.height]);
    return right > 0 && bottom > 0 && left < camera.width && top < camera.height;
  });
  for (const { position, box } of inView) {
    const isChosen = state.chosen === position;
    trace(context, state.outlines[position] ?? []);
    stroke(context, isChosen ? CHOSEN : OUTLINE, isChosen ? 3 : box.width * camera.scale < LEAST_TAGGED ? 0.5 : 1.25);
  }
  for (const { position, code, box } of inView) {
    const width = box.width * camera.scale;
    const [x, y] = toScreen([box.left + box.width / 2, box.top]);
    const name = state.heat?.answers?.[position] ?? code;
    const text = name && width > 50 ? shortened(context, `${position} · ${name}`, width * 1.2) : `${position}`;
    if (width >= LEAST_TAGGED) tag(context, text, [x, Math.max(10, y - 6)], state.chosen === position ? CHOSEN : "#fff");
  }
}

function drawPanel(context, { top, left, height, width }) {
  context.beginPath();
  context.rect(...toScreen([left, top]), width * camera.scale, height * camera.scale);
  stroke(context, "#fff");
  const [x, y] = toScreen([left + width / 2, top]);
  tag(context, "white panel", [x, Math.max(10, y - 6)]);
}

/** Over the fruit that were found. The server allows for a tray that lies askew. */
function drawGrid(context, { rows, columns }) {
  const boxes = scan.fruit.length > 1 ? scan.fruit.map((one) => one.box) : [{ top: 0, left: 0, ...scan }];
  const edge = (pick, side) => pick(...boxes.map(side));
  const [left, top] = toScreen([edge(Math.min, (box) => box.left), edge(Math.min, (box) => box.top)]);
  const [right, bottom] = toScreen([
    edge(Math.max, (box) => box.left + box.width),
    edge(Math.max, (box) => box.top + box.height),
  ]);
  const [width, height] = [(right - left) / columns, (bottom - top) / rows];
  for (let cup = 0; cup < rows * columns; cup++) {
    const [x, y] = [left + (cup % columns) * width, top + Math.floor(cup / columns) * height];
    context.beginPath();
    context.rect(x, y, width, height);
    stroke(context, CHOSEN, 1);
    if (Math.min(width, height) > 40) tag(context, `cup ${cup + 1}`, [x + width / 2, y + height / 2], CHOSEN);
  }
}

function drawShape(context, { points, brush, colour = CHOSEN, isOpen }) {
  trace(context, points, !brush && !isOpen);
  context.globalAlpha = brush ? 0.55 : 0.35;
  Object.assign(context, { fillStyle: colour, strokeStyle: colour, lineWidth: brush * camera.scale });
  brush ? context.stroke() : context.fill();
  context.globalAlpha = 1;
  if (!brush) stroke(context, colour);
  if (isOpen) ring(context, points[0], colour, 5);
}

function ring(context, pixel, colour, radius) {
  context.beginPath();
  context.arc(...middleOf(pixel), radius, 0, 2 * Math.PI);
  stroke(context, colour, 2);
}

function drawCrosshair(context, pixel) {
  const [x, y] = middleOf(pixel);
  context.beginPath();
  for (const [dx, dy] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
    context.moveTo(x + 4 * dx, y + 4 * dy);
    context.lineTo(x + 13 * dx, y + 13 * dy);
  }
  stroke(context, "#fff");
}

export function drawMarks(context) {
  Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  Object.assign(context, { lineJoin: "round", lineCap: "round", globalAlpha: state.opacity.fruit });
  if (state.shown.fruit) drawFruit(context);
  context.globalAlpha = 1;
  if (scan.panel && state.task?.kind !== "panel") drawPanel(context, scan.panel);
  if (state.grid) drawGrid(context, state.grid);
  for (const shape of [...state.unsaved, state.draft, cursorShape()]) if (shape) drawShape(context, shape);
  for (const pin of state.pins.filter((one) => one.scan === scan.id)) {
    ring(context, pin.pixel, pin.colour, 5);
    const [x, y] = middleOf(pin.pixel);
    tag(context, pin.name, [x + 15, y - 12]);
  }
  if (state.pointer && state.byKeyboard) drawCrosshair(context, state.pointer);
}
