/** Has the browser save these parts as a file. */
export function saveFile(name: string, type: string, parts: BlobPart[]) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
