// Names the point under the pointer, with the words that the plot holds for screen readers.
const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
document.body.append(tip);
document.addEventListener("pointermove", (event) => {
  const mark = event.target.closest?.(".plot [role=graphics-symbol][aria-label]");
  tip.hidden = !mark;
  if (mark) {
    tip.textContent = mark.getAttribute("aria-label");
    Object.assign(tip.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  }
});
