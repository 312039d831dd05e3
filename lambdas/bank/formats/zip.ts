import { crc32 } from 'node:zlib';
import { type Entry, fromBufferPromise } from 'yauzl';
import { UnreadableFile } from '../../partners/bank-file';
import { MAX_STATEMENTS, MAX_UNPACKED_MEGABYTES } from './limits';

export interface Document {
  /** Within its zip. */
  readonly name?: string;
  readonly open: () => AsyncGenerator<Buffer>;
}

const CHUNK_BYTES = 65_536;
// Folders, and what a desktop adds when a person zips one.
const NO_DOCUMENT = /\/$|(^|\/)(__MACOSX\/|\.[^/]*$|Thumbs\.db$|desktop\.ini$)/;

/** The file itself or, if it is a zip as EBICS delivers, its members in the order of their names. */
export async function documentsIn(file: Buffer): Promise<Document[]> {
  if (file.toString('latin1', 0, 2) !== 'PK') return [{ open: () => chunksOf(file) }];
  const zip = await fromBufferPromise(file).catch(damaged);
  if (zip.entryCount > MAX_STATEMENTS)
    throw new UnreadableFile(`The zip holds over ${MAX_STATEMENTS.toLocaleString('en-US')} files.`);
  const entries: Entry[] = [];
  try {
    for await (const entry of zip.eachEntry()) if (!NO_DOCUMENT.test(entry.fileName)) entries.push(entry);
  } catch {
    damaged();
  }
  if (entries.length === 0) throw new UnreadableFile('The zip holds no files.');
  if (entries.some((entry) => entry.isEncrypted()))
    throw new UnreadableFile('The zip has a password. Unpack it, and import its files.');
  if (entries.some(({ fileName }) => fileName.startsWith('xl/')))
    throw new UnreadableFile('The file is a workbook. Download camt.053 or MT940 from the bank.');
  // yauzl stops at a member that outgrows its declared size, so a false size does not get round the limit.
  if (entries.reduce((size, entry) => size + entry.uncompressedSize, 0) > MAX_UNPACKED_MEGABYTES * 1e6)
    throw new UnreadableFile(`The zip unpacks to over ${MAX_UNPACKED_MEGABYTES} MB.`);

  async function* unpack(entry: Entry): AsyncGenerator<Buffer> {
    let checksum = 0;
    try {
      for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
        checksum = crc32(chunk, checksum);
        yield* chunksOf(chunk);
      }
    } catch {
      damaged();
    }
    // yauzl leaves this check to its caller.
    if (checksum !== entry.crc32) damaged();
  }
  return entries
    .sort((a, b) => a.fileName.localeCompare(b.fileName, 'en', { numeric: true }))
    .map((entry) => ({ name: entry.fileName, open: () => unpack(entry) }));
}

async function* chunksOf(bytes: Buffer): AsyncGenerator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

function damaged(): never {
  throw new UnreadableFile(
    'The zip cannot be unpacked: it is damaged, cut short or packed in an unusual way. Download it again, or import its files.',
  );
}
