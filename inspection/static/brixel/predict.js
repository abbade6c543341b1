// Files or a folder dropped anywhere on a model's page, or chosen there, are predicted at once.

import { droppedFiles } from "./dropped.js";

const zone = document.querySelector("[data-drop]");
const input = zone?.querySelector("input");

function send() {
  const count = input.files.length;
  if (!count) return;
  zone.querySelector("[role=status]").textContent = `Sending ${count} file${count > 1 ? "s" : ""}…`;
  input.form.requestSubmit();
}

if (zone) {
  input.addEventListener("change", send);
  window.addEventListener("pageshow", () => (zone.querySelector("[role=status]").textContent = input.value = ""));
  document.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    zone.classList.remove("over");
    if (event.target.type === "file" && event.target !== input) return;
    event.preventDefault();
    const picked = new DataTransfer();
    for (const [path, file] of await droppedFiles(event)) picked.items.add(new File([file], path));
    input.files = picked.files;
    send();
  });
}
