// A scan's page: pasting codes, and asking before something is thrown away.

document.getElementById("codes")?.addEventListener("paste", (event) => {
  const codes = event.clipboardData.getData("text").replace(/[\r\n]+$/, "").split(/\r?\n|[\t,;]/);
  if (codes.length < 2) return;
  event.preventDefault();
  const boxes = [...event.currentTarget.querySelectorAll("[name^=code-]")];
  const following = boxes.slice(boxes.indexOf(event.target));
  if (codes.length > following.length) return alert(`That is ${codes.length} codes for ${following.length} fruit.`);
  codes.forEach((code, index) => (following[index].value = code.trim()));
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
