import { unreadable } from './grid';

const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** A byte-order mark overrules the encoding. */
export function decode(bytes: Buffer, encoding = 'utf-8'): string {
  const start = bytes.toString('hex', 0, 3);
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
  const decoder = new TextDecoder(marked ?? encoding, { fatal: true });
  try {
    // Without `stream`, some releases of Node read windows-1252 as Latin-1, which has no euro sign.
    const text = decoder.decode(bytes, { stream: true }) + decoder.decode();
    if (!text.includes('\0')) return text;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
  }
  throw unreadable(
    `The file is not ${decoder.encoding.toUpperCase()} text. Name its encoding with --encoding, such as ` +
      'windows-1252 or utf-16le, or save it as .xlsx or "CSV UTF-8".',
  );
}
