// What the viewer shows. A change tells those who watch it, and choices last from scan to scan.

export const scan = JSON.parse(document.getElementById("scan-data").textContent);

const KEY = `brixel-viewer-${scan.dataset}-${scan.modality}-${scan.bands}`;
const CHOICES = {
  mode: "natural",
  band: scan.bands >> 1,
  colours: [0.8, 0.5, 0.2].map((share) => Math.round(share * (scan.bands - 1))),
  component: 0,
  componentColours: false,
  onFruit: true,
  withoutShading: true,
  brightness: 1,
  contrast: 1,
  opacity: { fruit: 1, saturation: 0.9, regions: 0.55, heat: 0.9 },
  shown: { fruit: true, saturation: false, regions: true, heat: true },
  model: "",
  attribute: "",
  value: "",
  brush: 9,
  side: 3,
  pins: [],
};

const remembered = JSON.parse(sessionStorage.getItem(KEY));
export const state = { ...CHOICES, ...remembered, tool: "inspect", isErasing: false, pointer: null, outlines: {}, unsaved: [] };

const watchers = [];

export function set(changes) {
  Object.assign(state, changes);
  const names = Object.keys(changes);
  for (const [watched, act] of watchers) if (!watched || names.some((name) => watched.includes(name))) act();
  if (names.some((name) => name in CHOICES)) {
    sessionStorage.setItem(KEY, JSON.stringify(choices()));
  }
}

function choices() {
  return Object.fromEntries(Object.keys(CHOICES).map((name) => [name, state[name]]));
}

/** Acts now, and whenever one of the names changes. With no names, whenever anything does. */
export function watch(names, act) {
  watchers.push([names, act]);
  act();
}

export function bandName(band) {
  if (scan.wavelengths) return `${Math.round(scan.wavelengths[band])} nm`;
  return scan.modality === "rgb" ? ["red", "green", "blue"][band] : `band ${band + 1}`;
}
