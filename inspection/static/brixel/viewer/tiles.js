// Draws layers from tiles at the zoom's resolution, and fetches only those that are still wanted.

import { camera, toScan, toScreen } from "./camera.js";
import { clamp, complain } from "./dom.js";
import { request, viewUrl } from "./server.js";
import { scan, set } from "./state.js";

const AT_ONCE = 3; // so that a moving slider never waits behind bands that it has left
const MOST_KEPT = 600;
const MOST_STAND_INS = 24;
const RETRY_MS = 5000;
const TOP_LEVEL = Math.max(0, Math.ceil(Math.log2(Math.max(scan.width, scan.height) / scan.tileSide)));

const kept = new Map(); // by address, the least recently drawn first
const loading = new Set();
const failed = new Set();
let wanted = [];

/** The tiles of a level that reach onto the stage, from its middle outwards. */
function tilesInView(level) {
  const side = scan.tileSide << level;
  const [left, top] = toScan([0, 0]);
  const [right, bottom] = toScan([camera.width, camera.height]);
  const tiles = [];
  for (let row = Math.max(0, Math.floor(top / side)); row * side < Math.min(bottom, scan.height); row++) {
    for (let column = Math.max(0, Math.floor(left / side)); column * side < Math.min(right, scan.width); column++) {
      tiles.push({ level, row, column });
    }
  }
  const away = ({ row, column }) => Math.hypot((column + 0.5) * side - camera.x, (row + 0.5) * side - camera.y);
  return tiles.sort((a, b) => away(a) - away(b));
}

function onScreen({ level, row, column }) {
  const side = scan.tileSide << level;
  const corners = [
    [column * side, row * side],
    [Math.min((column + 1) * side, scan.width), Math.min((row + 1) * side, scan.height)],
  ];
  // On whole device pixels, or seams would show.
  const [x, y, right, bottom] = corners.flatMap(toScreen).map((at) => Math.round(at * devicePixelRatio) / devicePixelRatio);
  return [x, y, right - x, bottom - y];
}

const addressOf = (query, tile) => viewUrl("tile/", { ...query, ...tile });

function drawn(context, query, tile) {
  const address = addressOf(query, tile);
  const picture = kept.get(address);
  if (!picture) return false;
  kept.delete(address);
  kept.set(address, picture);
  context.drawImage(picture, ...onScreen(tile));
  return true;
}

/** Until a tile arrives: the same place as it was shown before, or at another resolution. */
function drawStandIn(context, queries, tile) {
  context.save();
  context.beginPath();
  context.rect(...onScreen(tile));
  context.clip();
  const { level, row, column } = tile;
  const coarser = Array.from({ length: TOP_LEVEL - level + 1 }, (_, up) => ({
    level: level + up,
    row: row >> up,
    column: column >> up,
  }));
  if (!coarser.some((one) => queries.some((query) => drawn(context, query, one))) && level > 0) {
    for (const at of [0, 1, 2, 3]) {
      drawn(context, queries[0], { level: level - 1, row: 2 * row + (at >> 1), column: 2 * column + (at & 1) });
    }
  }
  context.restore();
}

export class Layer {
  #recent = []; // the queries of which tiles were drawn or fetched, the latest first

  draw(context, query) {
    const level = clamp(Math.floor(-Math.log2(camera.scale * devicePixelRatio) + 0.3), 0, TOP_LEVEL);
    context.imageSmoothingEnabled = camera.scale < 2;
    const others = this.#recent.filter((one) => JSON.stringify(one) !== JSON.stringify(query));
    const missing = tilesInView(level).filter((tile) => !drawn(context, query, tile));
    for (const tile of missing) drawStandIn(context, [query, ...others], tile);
    if (!missing.length || loading.size < AT_ONCE) this.#recent = [query, ...others].slice(0, MOST_STAND_INS);
    wanted.push(...missing.map((tile) => addressOf(query, tile)).filter((one) => !failed.has(one)));
  }

  /** Its next query shows something else altogether, for which the last is no stand-in. */
  forget() {
    this.#recent = [];
  }
}

/** Call after drawing every layer. Says whether any tile is still to come. */
export function fetchWanted() {
  for (const address of wanted) if (loading.size < AT_ONCE && !loading.has(address)) load(address);
  const isWaiting = wanted.length > 0;
  wanted = [];
  return isWaiting;
}

async function load(address) {
  loading.add(address);
  try {
    kept.set(address, await createImageBitmap(await (await request(address)).blob()));
    for (const [oldest, picture] of kept) {
      if (kept.size <= MOST_KEPT) break;
      picture.close();
      kept.delete(oldest);
    }
  } catch (error) {
    complain(error.message);
    failed.add(address);
    setTimeout(() => failed.delete(address), RETRY_MS);
  }
  loading.delete(address);
  set({ tiles: kept.size });
}
