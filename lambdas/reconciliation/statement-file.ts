import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { UnreadableFile } from '../partners/iso20022/read-xml';
import { hasName } from '../store/aws';
import { checkLimits, readStatements, type Tally } from './camt053';
import { MAX_MEGABYTES, MAX_STATEMENTS, type Statement } from './statement';

interface Document {
  /** Within its archive. */
  readonly name?: string;
  readonly open: () => AsyncIterable<Buffer> | Promise<AsyncIterable<Buffer>>;
}

const MAX_TAG_LENGTH = 30;
// Folders, and what a desktop adds when a person zips one.
const NO_DOCUMENT = /\/$|(^|\/)(__MACOSX\/|\.[^/]*$|Thumbs\.db$)/;

/** Reads a camt.053 file, or a zip of them as EBICS delivers it. Throws `UnreadableFile`. */
export async function readStatementFile(path: string): Promise<Statement[]> {
  const signature = await buffer(createReadStream(path, { end: 1 }));
  if (signature.toString() !== 'PK') return readDocuments([{ open: () => createReadStream(path) }]);
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(path, { autoClose: false });
    return await readDocuments(await documentsIn(zip));
  } catch (error) {
    if (hasName(error, 'UnreadableFile')) throw error;
    throw new UnreadableFile(`The zip cannot be unpacked: ${(error as Error).message}.`);
  } finally {
    zip?.close();
  }
}

/** yauzl stops at a member that outgrows its declared size, so a false size does not get round the limit. */
async function documentsIn(zip: ZipFile): Promise<Document[]> {
  if (zip.entryCount > MAX_STATEMENTS) {
    throw new UnreadableFile(`The zip holds over ${MAX_STATEMENTS.toLocaleString('en-US')} files.`);
  }
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) if (!NO_DOCUMENT.test(entry.fileName)) entries.push(entry);
  if (entries.length === 0) throw new UnreadableFile('The zip holds no files.');
  if (entries.some((entry) => entry.isEncrypted())) {
    throw new UnreadableFile('The zip has a password. Unpack it, and import its files.');
  }
  if (entries.reduce((size, entry) => size + entry.uncompressedSize, 0) > MAX_MEGABYTES * 1e6) {
    throw new UnreadableFile(`The zip unpacks to over ${MAX_MEGABYTES} MB.`);
  }
  return entries
    .sort((a, b) => a.fileName.localeCompare(b.fileName, 'en', { numeric: true }))
    .map((entry) => ({ name: entry.fileName, open: () => zip.openReadStreamPromise(entry) }));
}

async function readDocuments(documents: readonly Document[]): Promise<Statement[]> {
  await refuseIfPlainlyTooLong(documents);
  const tally: Tally = { payments: 0, statements: 0 };
  const statements: Statement[] = [];
  for (const { name, open } of documents) {
    try {
      statements.push(...(await readStatements(await open(), tally)));
    } catch (error) {
      if (!name || !hasName(error, 'UnreadableFile')) throw error;
      throw new UnreadableFile(`${JSON.stringify(name)}: ${error.message}`);
    }
  }
  return statements;
}

/** Counting tags takes a fraction of the time that parsing would take to reach the limit. */
async function refuseIfPlainlyTooLong(documents: readonly Document[]): Promise<void> {
  const counts = { Ntry: 0, TxDtls: 0 };
  for (const { open } of documents) {
    let unfinished = '';
    for await (const chunk of await open()) {
      const text = unfinished + chunk.toString('latin1');
      unfinished = text.slice(Math.max(text.lastIndexOf('>') + 1, text.length - MAX_TAG_LENGTH));
      for (const [, name] of text.matchAll(/<\/(?:\w{1,20}:)?(Ntry|TxDtls)>/g)) {
        counts[name as keyof typeof counts]++;
      }
      checkLimits({ payments: Math.max(counts.Ntry, counts.TxDtls), statements: 0 });
    }
  }
}
