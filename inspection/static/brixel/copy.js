// Puts a Copy button under each <pre data-copy>.
for (const block of document.querySelectorAll("pre[data-copy]")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet small copy", textContent: "Copy" });
  button.addEventListener("click", () => {
    getSelection().selectAllChildren(block);
    // navigator.clipboard needs HTTPS, which a lab's server often lacks.
    button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  });
  block.after(button);
}
