// A model's heat map as a layer. The model runs on this scan if it has not yet.

import { byId, element, swatch } from "./dom.js";
import { get, send, viewUrl } from "./server.js";
import { scan, set, state, watch } from "./state.js";

const POLL_MS = 400;
const chooser = byId("model");

function answerOf({ value, probabilities, damaged_share, in_domain }) {
  let answer = probabilities ? `${value} ${Math.round(100 * probabilities[value])}%` : Number(value.toPrecision(3));
  if (damaged_share) answer = `${value}, ${(100 * damaged_share).toFixed(1)}% damaged`;
  return `${in_domain ? "" : "(?) "}${answer}`;
}

async function predicted(model) {
  const locate = () => get(viewUrl("heat/", { model }));
  const found = await locate();
  let prediction = await (found.prediction ? get(found.prediction) : send("POST", found.predict, { scan: scan.id }));
  while (["queued", "running"].includes(prediction.status) && state.model === model) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    prediction = await get(new URL(prediction.url).pathname);
  }
  if (prediction.status !== "done") throw new Error(prediction.error?.detail ?? "The prediction was cancelled.");
  const { legend, page } = found.legend ? found : await locate();
  const answers = Object.fromEntries(prediction.results.map((one) => [one.position, answerOf(one)]));
  return { id: prediction.id, warnings: prediction.warnings, legend, page, answers };
}

function legendOf({ title, ends, colours, key }) {
  if (key) {
    const classes = key.map(([name, colour]) => element("li", {}, swatch(colour), name));
    return [element("ul", { className: "legend", ariaLabel: "Classes of the map" }, ...classes)];
  }
  const bar = element("div", { className: "colour-bar" });
  bar.style.backgroundImage = `linear-gradient(to right, ${colours})`;
  const words = [ends[0], title, ends[1]].map((text) => element("span", {}, text));
  return [bar, element("div", { className: "colour-bar-words" }, ...words)];
}

async function load() {
  const { model } = state;
  const tell = (...parts) => state.model === model && byId("heat-status").replaceChildren(...parts);
  set({ heat: null });
  if (!model || chooser.value !== model) return tell();
  tell(element("p", { className: "help" }, `Running ${model} on this scan…`));
  try {
    const heat = await predicted(model);
    if (state.model === model) set({ heat });
    tell(
      ...(heat.legend ? legendOf(heat.legend) : [element("p", { className: "help" }, "This model drew no map here.")]),
      ...heat.warnings.map(({ detail }) => element("p", { className: "note warning" }, detail)),
      heat.page ? element("a", { href: heat.page, className: "help" }, "Open the prediction") : "",
    );
  } catch (error) {
    tell(element("p", { className: "note error" }, error.message));
  }
}

if (chooser) {
  if (chooser.value !== state.model) set({ model: "" });
  watch(["model"], load);
  // Filled regions would tint the map. Their box brings them back, to compare the two.
  chooser.addEventListener("input", () => set({ shown: { ...state.shown, regions: !chooser.value, heat: true } }));
}
