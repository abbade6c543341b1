// The files of a drop event as [path, file] pairs, with those inside its folders.

async function within(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...done) => entry.file(...done))]];
  const found = [];
  const reader = entry.createReader(); // gives a hundred entries at a time
  for (let entries; (entries = await new Promise((...done) => reader.readEntries(...done))).length; ) {
    found.push(...(await Promise.all(entries.map(within))).flat());
  }
  return found;
}

export async function droppedFiles(event) {
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const found = items.map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry ? within(entry) : [[item.getAsFile().name, item.getAsFile()]];
  });
  return (await Promise.all(found)).flat();
}
