// Small helpers for the page's elements.

export const byId = (id) => document.getElementById(id);
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function swatch(colour, text = "") {
  const made = element("span", { className: "swatch" }, text);
  made.style.background = colour;
  return made;
}

/** Shows a refusal over the picture, until the next thing goes well. */
export function complain(text = "") {
  byId("complaint").textContent = text;
}

/** For a screen reader, which sees nothing of the picture. */
export function announce(text) {
  byId("announcement").textContent = text;
}
