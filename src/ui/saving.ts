/** Long enough for the person to pick a place, where the browser asks for one. */
const KEPT_MS = 600_000;

/** Has the browser save what is at this address. */
export function saveAs(url: string, name = ''): void {
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
}

export function saveText(text: string, name: string): void {
  // Never text/html: a blob has the page's own origin.
  const url = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  saveAs(url, name);
  setTimeout(() => URL.revokeObjectURL(url), KEPT_MS);
}
