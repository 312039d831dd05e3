// Kept apart from the XML reader, so that a function which reads no XML does not bundle it.

/** A bank file that cannot be read. The message names the cause, and never quotes a name or an account. */
export class UnreadableFile extends Error {
  override readonly name = 'UnreadableFile';
}

/** The encoding that a byte order mark states. */
export function markedEncoding([first, second, third]: Uint8Array): string | undefined {
  if (first === 0xef && second === 0xbb && third === 0xbf) return 'utf-8';
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : undefined;
}
