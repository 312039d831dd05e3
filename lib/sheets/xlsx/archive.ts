import { posix } from 'node:path';
import { pipeline } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl';
import { hasPassword } from '../formats';
import { unreadable, UnreadableFile } from '../grid';
import { damaged, type Element, NO_ELEMENT, parseXml, type Stream } from './xml';

export interface Relationship {
  readonly id?: string;
  /** The last word of its type, which strict and transitional OOXML share. */
  readonly type: string;
  readonly path: string;
}

const MAX_PARTS = 2_000;
const MAX_UNPACKED_MEGABYTES = 40;
const MAX_ELEMENTS = 1_500_000;
// Each inflated chunk is a trip to another thread, so it is large. Each parsed one is small, so that a parse can stop soon.
const [INFLATED_BYTES, PARSED_BYTES] = [512 * 1024, 16 * 1024];

export function tooLarge(cause: string): UnreadableFile {
  return unreadable(`The workbook ${cause}. Copy the rows to a new workbook, or save them as "CSV UTF-8".`);
}

/** The parts of a workbook. Only those that are read are unpacked, and count towards the limits. */
export class Archive {
  private unpackedBytes = 0;
  private elements = 0;

  private constructor(
    private readonly zip: ZipFile,
    private readonly entries: ReadonlyMap<string, Entry>,
  ) {}

  static async open(bytes: Buffer): Promise<Archive> {
    try {
      const zip = await fromBufferPromise(bytes);
      if (zip.entryCount > MAX_PARTS) throw tooLarge(`has over ${MAX_PARTS} parts`);
      const entries = new Map<string, Entry>();
      for await (const entry of zip.eachEntry()) {
        const name = entry.fileName.toLowerCase();
        if (entry.isEncrypted()) throw hasPassword();
        // A spreadsheet might show the other one.
        if (entries.has(name)) throw damaged('two of its parts have one name');
        entries.set(name, entry);
      }
      return new Archive(zip, entries);
    } catch (error) {
      throw error instanceof UnreadableFile
        ? error
        : damaged('it is cut short, or its list of parts is wrong');
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  /** What the part at `path` refers to. The archive's own relationships are those of ''. */
  async relationshipsOf(path: string): Promise<Relationship[]> {
    const { dir, base } = posix.parse(path);
    const listPath = posix.join(dir, '_rels', `${base}.rels`);
    const list = await this.read(this.entries.has(listPath) ? listPath : undefined);
    return list.children.map(({ attributes: { Id: id, Type = '', Target = '' } }) => ({
      id,
      type: posix.basename(Type),
      path: posix.resolve('/', dir, Target.replaceAll('\\', '/')).slice(1).toLowerCase(),
    }));
  }

  /** With no path, the root is empty. */
  async read(path: string | undefined, stream?: Stream): Promise<Element> {
    if (path === undefined) return NO_ELEMENT;
    const entry = this.entries.get(path);
    if (!entry) throw damaged('one of its parts is missing');
    const count = (): void => {
      if (++this.elements > MAX_ELEMENTS) throw tooLarge('has too many cells');
    };
    return parseXml(this.unpack(entry), count, stream);
  }

  private async *unpack(entry: Entry): AsyncGenerator<Buffer> {
    try {
      const stored = await this.zip.openReadStreamPromise(entry, { decodeFileData: false });
      const inflated =
        entry.compressionMethod === 0
          ? stored
          : pipeline(stored, createInflateRaw({ chunkSize: INFLATED_BYTES }), () => undefined);
      let checksum = 0;
      for await (const chunk of inflated as AsyncIterable<Buffer>) {
        checksum = crc32(chunk, checksum);
        if ((this.unpackedBytes += chunk.length) > MAX_UNPACKED_MEGABYTES * 1e6)
          throw tooLarge(`unpacks to more than ${MAX_UNPACKED_MEGABYTES} MB`);
        for (let at = 0; at < chunk.length; at += PARSED_BYTES) yield chunk.subarray(at, at + PARSED_BYTES);
      }
      // yauzl checks none, and one changed bit can be another digit.
      if (checksum !== entry.crc32) throw damaged('one of its parts fails its checksum');
    } catch (error) {
      throw error instanceof UnreadableFile ? error : damaged('one of its parts cannot be unpacked');
    }
  }
}
