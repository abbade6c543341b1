// The gallery's keys. Without this script it is a form of tick boxes and buttons.

const form = document.getElementById("gallery");
const boxes = [...document.querySelectorAll("[name=fruit]")];
const memory = `gallery ${location.pathname}${location.search}`;
let anchor = 0;

function count() {
  const ticked = boxes.filter((box) => box.checked).length;
  form.querySelector("output").value = `${ticked} selected`;
}

function select(from, to) {
  for (const box of boxes.slice(Math.min(from, to), Math.max(from, to) + 1)) box.checked = true;
}

function inNextRow(at, direction) {
  const { top, left } = boxes[at].getBoundingClientRect();
  const beyond = boxes.map((box, index) => [box.getBoundingClientRect(), index]).filter(([place]) => (place.top - top) * direction > 4);
  const distance = ([place]) => Math.abs(place.top - top) * 100 + Math.abs(place.left - left);
  return beyond.sort((one, other) => distance(one) - distance(other))[0]?.[1] ?? at;
}

function selectFocusedIfNone(at) {
  if (at >= 0 && !boxes.some((box) => box.checked)) boxes[at].checked = true;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input:not([type=checkbox])")) return;
  const at = boxes.indexOf(event.target);
  const key = event.key.toLowerCase();
  const moves = { arrowleft: () => at - 1, arrowright: () => at + 1, arrowup: () => inNextRow(at, -1), arrowdown: () => inNextRow(at, 1) };
  const button = /^[1-9]$/.test(key) && form.querySelector(`[aria-keyshortcuts="${key}"]`);
  if (key in moves) {
    const to = at < 0 ? 0 : Math.max(0, Math.min(boxes.length - 1, moves[key]()));
    if (event.shiftKey && at >= 0) select(at, to);
    boxes[to].focus();
  } else if (key === "a" || key === "escape") {
    for (const box of boxes) box.checked = key === "a";
  } else if (key === "l") {
    selectFocusedIfNone(at);
    form.elements.value.focus();
  } else if (key === "enter" && at >= 0) {
    event.target.closest(".tile").querySelector("a").click();
  } else if (button) {
    selectFocusedIfNone(at);
    form.requestSubmit(button);
  } else return;
  event.preventDefault();
  count();
}

if (boxes.length) {
  document.addEventListener("keydown", onKey);
  form.addEventListener("click", (event) => {
    const tile = event.target.closest(".tile label");
    const at = boxes.indexOf(tile?.control);
    if (at < 0) return;
    if (event.shiftKey) {
      select(anchor, at);
      if (event.target !== boxes[at]) event.preventDefault();
    }
    anchor = at;
    count();
  });
  form.addEventListener("submit", () => {
    const last = boxes.findLastIndex((box) => box.checked);
    const state = { next: (boxes[last + 1] ?? boxes[last]).value, narrowly: form.elements.narrowly?.checked };
    sessionStorage.setItem(memory, JSON.stringify(state));
  });
  // After saving, work goes on at the next fruit.
  const state = JSON.parse(sessionStorage.getItem(memory));
  sessionStorage.removeItem(memory);
  if (state) (boxes.find((box) => box.value === state.next) ?? boxes[0]).focus();
  if (state?.narrowly && form.elements.narrowly) form.elements.narrowly.checked = true;
  count();
}
