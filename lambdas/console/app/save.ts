/** Hands a file to the browser as a download. */
export function save(fileName: string, content: string | BlobPart[], type = 'text/csv'): void {
  const href = URL.createObjectURL(new Blob(typeof content === 'string' ? [content] : content, { type }));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
