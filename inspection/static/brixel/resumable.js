// Sends one file through the API's resumable uploads. It survives a broken connection and a reloaded page.

const PIECE_BYTES = 64 * 2 ** 20;
const PAUSES_S = [0.5, 1, 2, 4, 8, 15, 30, 30, 30];
const RETRIED = new Set([0, 409, 502, 503, 504]);

class Failure extends Error {
  constructor(status, detail) {
    super(detail ?? "The connection broke. Press Upload to go on from where it stopped.");
    this.status = status;
  }
}

function call(method, url, { headers, body = null, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest(); // fetch reports no progress
    request.open(method, url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress?.(event.loaded);
    request.onloadend = () =>
      request.status >= 200 && request.status < 300 && request.response
        ? resolve(request.response)
        : reject(new Failure(request.status < 300 ? 0 : request.status, request.response?.detail));
    request.send(body);
  });
}

async function started(file, name, { url, headers }) {
  const key = `upload:${file.size}:${file.lastModified}:${name}`;
  if (localStorage[key]) {
    try {
      return [key, await call("GET", `${url}${localStorage[key]}/`, { headers })];
    } catch (failure) {
      if (failure.status !== 404) throw failure;
    }
  }
  const body = JSON.stringify({ name, size: file.size });
  const upload = await call("POST", url, { headers: { ...headers, "Content-Type": "application/json" }, body });
  localStorage[key] = upload.id;
  return [key, upload];
}

/** Resolves to the upload's id. `onProgress` gets the share that is sent. */
export async function sendFile(file, name, server, onProgress) {
  for (let failures = 0; ; failures++) {
    try {
      let [key, upload] = await started(file, name, server);
      while (!upload.sha256) {
        const { id, offset } = upload;
        upload = await call("PATCH", `${server.url}${id}/`, {
          headers: { ...server.headers, "Upload-Offset": offset, "Content-Type": "application/offset+octet-stream" },
          body: file.slice(offset, offset + PIECE_BYTES),
          onProgress: (bytes) => onProgress((offset + bytes) / (file.size || 1)),
        });
        failures = 0;
      }
      localStorage.removeItem(key);
      onProgress(1);
      return upload.id;
    } catch (failure) {
      if (!RETRIED.has(failure.status) || failures >= PAUSES_S.length) throw failure;
      await new Promise((resolve) => setTimeout(resolve, 1000 * PAUSES_S[failures]));
    }
  }
}
