import { TextDecoder } from 'node:util';
import { SaxesParser } from 'saxes';
import { hasName } from '../../store/aws';
import { markedEncoding, UnreadableFile } from '../bank-file';

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** An element, named without its prefix. Paths are names joined by slashes. */
export class XmlElement {
  readonly children: XmlElement[] = [];
  content = '';

  constructor(
    readonly name: string,
    readonly attributes: Readonly<Record<string, string>>,
    readonly line: number,
    readonly parent?: XmlElement,
  ) {}

  all(path: string, found: XmlElement[] = []): XmlElement[] {
    // Plain loops and no splitting: this runs some twenty times for each entry of a statement.
    for (const child of this.children) {
      if (path === child.name) found.push(child);
      else if (path[child.name.length] === '/' && path.startsWith(child.name)) {
        child.all(path.slice(child.name.length + 1), found);
      }
    }
    return found;
  }

  /** The text of every element at the paths, trimmed, without the empty ones. */
  texts(...paths: string[]): string[] {
    const found: XmlElement[] = [];
    for (const path of paths) this.all(path, found);
    return found.map(({ content }) => content.trim()).filter(Boolean);
  }

  text(...paths: string[]): string | undefined {
    return this.texts(...paths)[0];
  }

  unreadable(problem: string): UnreadableFile {
    return new UnreadableFile(`Line ${this.line}: ${this.name} ${problem}.`);
  }
}

export interface XmlReading {
  readonly maxMegabytes: number;
  /** Whether `Document` may be inside an envelope, beside a header such as AppHdr. */
  readonly mayBeWrapped?: boolean;
  /** Called as the element under `Document` opens. Throwing spares reading the rest. */
  readonly onMessage?: (message: XmlElement) => void;
  /** Called as each element closes. Answering true drops it, which keeps the tree of a large file small. */
  readonly consume?: (element: XmlElement) => boolean;
}

const MAX_DEPTH = 40;
const MAX_ENVELOPE_ELEMENTS = 1_000;
// What the tree may hold at once, counting each element's characters and a hundred bytes for the object itself.
const MAX_HELD_BYTES = 40e6;
const ELEMENT_BYTES = 100;
// A bank writes a few empty elements in an entry at most, and they are the cheapest way to make a file slow.
const MAX_EMPTY_ELEMENTS = 500_000;
const MAX_CHARACTERS_BETWEEN_TAGS = 2e6;
const CHUNK_BYTES = 65_536;
const DECLARATION_BYTES = 200;
const NOT_A_DOCUMENT = 'is the root, where an ISO 20022 file has Document';

/** Reads an ISO 20022 document and returns its message, the one element under `Document`. */
export async function readMessage(bytes: Bytes, reading: XmlReading): Promise<XmlElement> {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  const heldBefore: number[] = [];
  let message: XmlElement | undefined;
  let [held, emptyElements, envelopeElements, lastTagAt] = [0, 0, 0, 0];
  let envelope: XmlElement | undefined;
  const atTag = (): void => {
    held += parser.position - lastTagAt;
    lastTagAt = parser.position;
  };

  parser.on('error', ({ message: cause }) => {
    const problem = cause.replace(/^\d+:\d+: /, '');
    throw new UnreadableFile(`Line ${parser.line}: the file is not well-formed XML: ${problem}`);
  });
  parser.on('doctype', () => {
    throw new UnreadableFile('The file has a DOCTYPE, which ISO 20022 does not allow.');
  });
  parser.on('opentag', ({ name, attributes }) => {
    const element = new XmlElement(name.slice(name.indexOf(':') + 1), attributes, parser.line, open.at(-1));
    if (open.length === 0 && element.name !== 'Document') {
      envelope ??= element;
      if (reading.mayBeWrapped && ++envelopeElements <= MAX_ENVELOPE_ELEMENTS) return;
      throw envelope.unreadable(NOT_A_DOCUMENT);
    }
    if (open.length === 1) {
      if (message) throw element.unreadable('is a second message in one Document');
      message = element;
      reading.onMessage?.(message);
    }
    if (open.push(element) > MAX_DEPTH) throw element.unreadable(`is nested over ${MAX_DEPTH} deep`);
    heldBefore.push(held);
    atTag();
    held += ELEMENT_BYTES;
    if (held > MAX_HELD_BYTES) throw element.unreadable('is among far more elements than a bank file holds');
  });
  const addText = (text: string): void => {
    const element = open.at(-1);
    if (element?.children.length === 0) element.content += text;
  };
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const element = open.pop();
    const heldWithout = heldBefore.pop() ?? 0;
    atTag();
    if (!element?.parent) return;
    const isEmpty = element.children.length === 0 && element.content.trim() === '';
    if (isEmpty && ++emptyElements > MAX_EMPTY_ELEMENTS) {
      throw element.unreadable(`is one of over ${MAX_EMPTY_ELEMENTS.toLocaleString('en-US')} empty elements`);
    }
    if (reading.consume?.(element)) held = heldWithout;
    else element.parent.children.push(element);
  });

  let written = 0;
  for await (const text of decode(bytes, reading.maxMegabytes)) {
    parser.write(text);
    written += text.length;
    if (written - lastTagAt > MAX_CHARACTERS_BETWEEN_TAGS) {
      throw new UnreadableFile(
        `Line ${parser.line}: the file goes on for millions of characters with no tag.`,
      );
    }
  }
  parser.close();
  if (!message) throw envelope?.unreadable(NOT_A_DOCUMENT) ?? new UnreadableFile('The Document is empty.');
  return message;
}

async function* decode(bytes: Bytes, maxMegabytes: number): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    for await (const chunk of inChunks(bytes, maxMegabytes)) {
      decoder ??= decoderFor(chunk);
      yield decoder.decode(chunk, { stream: true });
    }
    if (!decoder) throw new UnreadableFile('The file is empty.');
    yield decoder.decode();
  } catch (error) {
    if (!decoder || !hasName(error, 'TypeError')) throw error;
    const encoding = decoder.encoding.toUpperCase();
    throw new UnreadableFile(`The file is not ${encoding} text, and declares no other encoding. Convert it.`);
  }
}

/** Small enough for a limit to stop the reading soon. The first holds the whole XML declaration. */
async function* inChunks(bytes: Bytes, maxMegabytes: number): AsyncGenerator<Buffer> {
  let pending = Buffer.alloc(0);
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (size > maxMegabytes * 1e6) throw new UnreadableFile(`The file is over ${maxMegabytes} MB.`);
    pending = Buffer.concat([pending, chunk]);
    while (size >= DECLARATION_BYTES && pending.length > 0) {
      yield pending.subarray(0, CHUNK_BYTES);
      pending = pending.subarray(CHUNK_BYTES);
    }
  }
  if (pending.length > 0) yield pending;
}

/** As XML 1.0 lays down: the byte order mark, or else the declaration, or else UTF-8. */
function decoderFor(start: Buffer): TextDecoder {
  const head = start.toString('latin1', 0, DECLARATION_BYTES);
  // A declaration that can be read a byte to a letter is not in UTF-16, whatever it says.
  const declared = /^<\?xml[^>]*\sencoding\s*=\s*["'](?!utf-?16)([^"']+)/i.exec(head)?.[1];
  try {
    return new TextDecoder(markedEncoding(start) ?? declared ?? 'utf-8', { fatal: true });
  } catch {
    throw new UnreadableFile(`The file declares the unknown encoding "${declared}". Convert it to UTF-8.`);
  }
}

/** Says what is odd about a message's namespace, given the versions that its reader was written for. */
export function versionFlaws(message: XmlElement, versions: readonly string[]): string[] {
  const declared = Object.entries({ ...message.parent?.attributes, ...message.attributes })
    .filter(([name]) => /^xmlns(:|$)/.test(name))
    .map(([, namespace]) => /[a-z]{4}\.\d{3}\.\d{3}\.\d{2}/.exec(namespace)?.[0])
    .find(Boolean);
  if (!declared) return ['The file declares no ISO 20022 namespace.'];
  return versions.includes(declared) ? [] : [`The file is ${declared}, and was read as ${versions.at(-1)}.`];
}
