// Makes the label grid behave like a spreadsheet. Without this it is still a form that saves.
const form = document.getElementById("label-grid");
if (form) {
  const rows = [...form.querySelectorAll("tbody tr")].map((row) =>
    [...row.cells].map((cell) => cell.querySelector("input")),
  );
  const inputs = rows.flat().filter(Boolean);
  const status = form.querySelector("output");
  const placeOf = (input) => [input.closest("tr").sectionRowIndex, input.parentElement.cellIndex];
  let unsaved = 0;

  const markChanges = () => {
    unsaved = inputs.filter((input) => input.classList.toggle("changed", input.value !== input.dataset.was)).length;
    if (status) status.value = unsaved ? `${unsaved} unsaved` : "";
  };

  const stepFor = ({ key, shiftKey, target: { selectionStart, selectionEnd, value } }) => {
    if (key === "Enter") return [shiftKey ? -1 : 1, 0];
    if (shiftKey) return undefined;
    return {
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowLeft: selectionStart === 0 && [0, -1],
      ArrowRight: selectionEnd === value.length && [0, 1],
    }[key];
  };

  form.addEventListener("keydown", (event) => {
    if (event.isComposing || !inputs.includes(event.target)) return;
    const step = stepFor(event);
    if ((event.ctrlKey || event.metaKey) && ["s", "Enter"].includes(event.key)) {
      event.preventDefault();
      if (status) form.requestSubmit();
    } else if (event.key === "Escape") {
      event.target.value = event.target.dataset.was;
      markChanges();
    } else if (step) {
      event.preventDefault();
      const [down, across] = placeOf(event.target);
      const next = rows[down + step[0]]?.[across + step[1]];
      next?.focus();
      next?.select();
    }
  });

  form.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
    if (!status || !/[\t\n]/.test(text) || !inputs.includes(event.target)) return;
    event.preventDefault();
    const [top, left] = placeOf(event.target);
    const block = text.split(/\r?\n/).map((line) => line.split("\t"));
    const pairs = block.flatMap((line, down) => line.map((value, across) => [rows[top + down]?.[left + across], value]));
    if (pairs.some(([input]) => !input)) {
      status.value = "That block does not fit here, so nothing was pasted. Import larger ones as a spreadsheet.";
      return;
    }
    for (const [input, value] of pairs) input.value = value;
    markChanges();
  });

  form.addEventListener("input", (event) => {
    event.target.removeAttribute("aria-invalid");
    markChanges();
  });
  form.addEventListener("submit", () => (unsaved = 0));
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  markChanges();
  form.querySelector("[aria-invalid]")?.focus();
}
