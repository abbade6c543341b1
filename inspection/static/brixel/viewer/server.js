// Requests to Brixel. A refusal becomes an Error with the server's own words.

import { scan } from "./state.js";

export function viewUrl(path, query = {}) {
  return `${scan.urls.view}${path}?${new URLSearchParams({ ...query, v: scan.version })}`;
}

export async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The server does not answer. Check the connection, and try again.");
  });
  if (response.redirected) throw new Error("You were signed out. Reload the page.");
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Error(detail);
}

export const get = async (url) => (await request(url)).json();

export async function send(method, url, body = {}) {
  const headers = {
    "Content-Type": "application/json",
    "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value,
    Prefer: "respond-async",
  };
  const response = await request(url, { method, headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}
