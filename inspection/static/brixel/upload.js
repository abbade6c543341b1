// The upload page. The server sorts the chosen names into scans; this sends their files, a few scans at a time.

import { droppedFiles } from "./dropped.js";
import { sendFile } from "./resumable.js";

const AT_ONCE = 3;
const SMALL_BYTES = 8 * 2 ** 20; // a lone file up to this goes in one request, since resuming it would save nothing
const form = document.getElementById("upload");
const drop = document.getElementById("drop");
const plan = document.getElementById("plan");
const server = { url: form.dataset.uploads, headers: { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value } };
const chosen = new Map(); // by path
const sending = new Map(); // by file, since scans may share references
let planned = []; // the [path, file] pairs that the rows point into
let latestPlan = 0;
let hasStarted = false;

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body, headers: { "HX-Request": "true" } });
  if (response.redirected) throw new Error("You are signed out. Sign in, in another tab, and press Upload.");
  const html = await response.text();
  if (response.ok) return html;
  throw new Error(new DOMParser().parseFromString(html, "text/html").querySelector("main, body").textContent.trim());
}

function complain(place, failure) {
  const note = Object.assign(document.createElement("p"), { className: "note error", textContent: failure.message });
  place.querySelector(".note.error")?.remove();
  place.append(note);
}

function textFields() {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => typeof value === "string"));
}

async function showPlan() {
  if (!chosen.size || hasStarted) return;
  const turn = ++latestPlan;
  const files = [...chosen];
  const body = textFields();
  body.set("names", files.map(([path]) => path.replace(/[\r\n]/g, "")).join("\n"));
  plan.querySelector("#send")?.setAttribute("disabled", "");
  try {
    const html = await post(form.dataset.plan, body);
    if (turn !== latestPlan) return;
    const codesOf = (row) => row.querySelector("[data-codes]");
    const typed = new Map(rows().map((row) => [row.dataset.name, codesOf(row).value]));
    planned = files;
    plan.innerHTML = html;
    for (const row of rows()) codesOf(row).value = typed.get(row.dataset.name) ?? "";
  } catch (failure) {
    complain(plan, failure);
  }
}

function rows() {
  return [...plan.querySelectorAll(".capture:not([data-refused], [data-sent])")];
}

function idOf(path, file, onProgress = () => {}) {
  if (!sending.has(file)) {
    const sent = sendFile(file, path, server, onProgress);
    sending.set(file, sent);
    sent.catch(() => sending.delete(file));
  }
  return sending.get(file).then((id) => (onProgress(1), id));
}

async function sendScan(row, fields, references, scanBefore) {
  const result = row.querySelector(".result");
  const body = new FormData();
  const items = row.querySelectorAll("[data-file]");
  for (const field of fields) body.append(...field);
  if (!row.querySelector("[data-class]")) body.delete("folder_attribute");
  try {
    for (const [role, file] of references) body.append(`${role}_uploads`, await idOf(file.name, file));
    for (const item of items) {
      const bar = item.querySelector("progress");
      const [path, file] = planned[item.dataset.file];
      if (items.length === 1 && file.size <= SMALL_BYTES) body.append("file", file, path);
      else body.append("file_uploads", await idOf(path, file, (share) => (bar.value = share)));
    }
    if (!body.has("file")) await scanBefore; // files travel side by side, but scans are stored in the order listed
    body.set("samples", result.querySelector("[data-codes]").value);
    const answer = document.createElement("div");
    answer.innerHTML = await post(location.pathname, body);
    if (!answer.querySelector(".outcome")) throw new Error(answer.textContent.trim());
    for (const bar of row.querySelectorAll("progress")) bar.value = 1;
    result.replaceChildren(answer);
    row.dataset.sent = "";
    htmx.process(answer);
  } catch (failure) {
    complain(result, failure);
  }
}

function summarise() {
  const count = (selector) => plan.querySelectorAll(selector).length;
  const flagged = count(".capture:has(.note)");
  const uploaded = `${count("[data-sent]")} of ${count(".capture")} uploaded`;
  document.getElementById("summary").textContent = flagged ? `${uploaded}, ${flagged} to look at` : uploaded;
}

async function sendAll() {
  const button = document.getElementById("send");
  const fields = textFields();
  const references = ["white", "dark"].flatMap((role) => [...form.elements[role].files].map((file) => [role, file]));
  const waiting = rows();
  const settings = form.querySelector("fieldset");
  const stay = (event) => event.preventDefault();
  hasStarted = drop.hidden = button.disabled = settings.disabled = true;
  window.addEventListener("beforeunload", stay);
  let latest;
  const lane = async () => {
    while (waiting.length) {
      latest = sendScan(waiting.shift(), fields, references, latest);
      await latest;
      summarise();
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  window.removeEventListener("beforeunload", stay);
  button.disabled = settings.disabled = false;
  button.hidden = !rows().length;
  document.getElementById("finished").hidden = false;
}

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  drop.classList.remove("over");
  if (event.target.type === "file" && !drop.contains(event.target)) return;
  event.preventDefault();
  for (const [path, file] of await droppedFiles(event)) chosen.set(path, file);
  showPlan();
});
drop.addEventListener("change", (event) => {
  for (const file of event.target.files) chosen.set(file.webkitRelativePath || file.name, file);
  event.target.value = "";
  showPlan();
});
form.addEventListener("input", (event) => {
  if (["name_pattern", "modality", "number_trays", "share_references"].includes(event.target.name)) showPlan();
});
form.addEventListener("submit", (event) => event.preventDefault()); // Enter in a box must not start the upload
plan.addEventListener("htmx:afterSettle", summarise);
plan.addEventListener("click", (event) => event.target.id === "send" && sendAll());
plan.addEventListener("paste", (event) => {
  const column = event.clipboardData.getData("text").replace(/[\r\n]+$/, "");
  if (!column.includes("\n")) return;
  event.preventDefault();
  event.target.value = column.split(/\r?\n/).join(", ");
});
