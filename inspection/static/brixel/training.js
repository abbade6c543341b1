// Offers only the methods that can predict the chosen target.

const target = document.querySelector(".training [name=target]");
const methods = [...document.querySelectorAll(".method")];

function offer() {
  for (const method of methods) {
    const box = method.querySelector("[name=method]");
    const targets = JSON.parse(method.dataset.targets);
    method.hidden = box.disabled = target.value ? !targets.includes(target.value) : !targets.length;
  }
  const boxes = [...document.querySelectorAll("[name=method]:enabled")];
  if (boxes.length && !boxes.some((box) => box.checked)) boxes[0].checked = true;
  document.getElementById("no-method").hidden = boxes.length > 0;
}

if (target) {
  target.addEventListener("change", offer);
  offer();
}
