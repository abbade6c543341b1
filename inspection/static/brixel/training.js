// Offers only the methods that can predict the chosen target.

const target = document.querySelector(".training [name=target]");
const methods = [...document.querySelectorAll(".method")];

function offer() {
  for (const method of methods) {
    const box = method.querySelector("[name=method]");
    method.hidden = box.disabled = Boolean(target.value) && !JSON.parse(method.dataset.targets).includes(target.value);
  }
  const boxes = [...document.querySelectorAll("[name=method]:enabled")];
  if (boxes.length && !boxes.some((box) => box.checked)) boxes[0].checked = true;
  document.getElementById("no-method").hidden = boxes.length > 0;
}

if (target) {
  target.addEventListener("change", offer);
  offer();
}
