// Offers only the methods that can predict the chosen target, and picks its default until someone picks.

const target = document.querySelector(".training [name=target]");
const methods = [...document.querySelectorAll(".method")];
let defaults = JSON.parse(document.getElementById("default-methods")?.textContent ?? "{}");

function offer() {
  for (const method of methods) {
    const box = method.querySelector("[name=method]");
    const targets = JSON.parse(method.dataset.targets);
    method.hidden = box.disabled = target.value ? !targets.includes(target.value) : !targets.length;
  }
  const boxes = [...document.querySelectorAll("[name=method]:enabled")];
  const usual = boxes.find((box) => box.value === defaults[target.value]);
  if (usual) usual.checked = true;
  if (boxes.length && !boxes.some((box) => box.checked)) boxes[0].checked = true;
  document.getElementById("no-method").hidden = boxes.length > 0;
}

if (target) {
  target.addEventListener("change", offer);
  for (const method of methods) method.addEventListener("change", () => (defaults = {}));
  offer();
}
