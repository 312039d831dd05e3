import { TextDecoder } from 'node:util';
import { markedEncoding, UnreadableFile } from '../../partners/bank-file';

export interface Field {
  readonly tag: string;
  readonly line: number;
  /** Its text, as the bank wrapped it. */
  readonly lines: string[];
}

const MAX_LINES = 3_000_000;
const MAX_LINE_LENGTH = 10_000;
const MAX_FIELD_LINES = 1_000;
// A message may start on the line of its SWIFT envelope.
const TAG = /^(?:.*\{4:)?\s*:(\d\d[A-Z]?|NS):/;
// Among the entries, anything else is text that wrapped before a colon, as "10:20:00" can.
const TAG_AMONG_ENTRIES = /^:(6[0-2][FM]?|86|NS):/;

export function unreadable({ line, tag }: Field, problem: string): UnreadableFile {
  return new UnreadableFile(`Line ${line}: :${tag}: ${problem}.`);
}

/** The fields of each message, up to its closing balance. What stands between messages is passed over. */
export async function* messagesIn(
  bytes: AsyncIterable<Uint8Array>,
  encoding: string,
): AsyncGenerator<Field[]> {
  let fields: Field[] = [];
  let opening: Field | undefined;
  let line = 0;
  for await (const texts of linesIn(bytes, encoding)) {
    for (const text of texts) {
      if (++line > MAX_LINES) throw new UnreadableFile(`The file has over ${MAX_LINES / 1e6} million lines.`);
      const [prefix = '', tag] = (opening ? TAG_AMONG_ENTRIES : TAG).exec(text) ?? [];
      if (!tag) {
        const last = fields.at(-1);
        if (last && /[^\s-]/.test(text) && last.lines.push(text) > MAX_FIELD_LINES)
          throw unreadable(last, `goes on for over ${MAX_FIELD_LINES} lines`);
        continue;
      }
      const field = { tag, line, lines: [text.slice(prefix.length)] };
      if (tag === '20') fields = [];
      if (tag.startsWith('60')) {
        if (opening) throw unreadable(opening, 'has no closing balance (:62F:) before the next statement');
        opening = field;
      } else if (!opening && /^6[12]/.test(tag)) {
        throw unreadable(
          field,
          'has no opening balance (:60F:) before it. An MT942 is not read: ask for MT940',
        );
      }
      if (opening || /^2[058]/.test(tag)) fields.push(field);
      if (!tag.startsWith('62')) continue;
      yield fields;
      [fields, opening] = [[], undefined];
    }
  }
  const [unfinished] = fields;
  if (unfinished)
    throw unreadable(unfinished, 'starts a statement with no closing balance. The file may be cut short');
}

async function* linesIn(bytes: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<string[]> {
  let decoder: TextDecoder | undefined;
  let rest = '';
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(markedEncoding(chunk) ?? encoding);
    // Terminals frame a message with control characters, and joined files have a byte order mark inside.
    const text = decoder.decode(chunk, { stream: true }).replace(/(?![\t\r\n])[\p{Cc}\uFEFF]/gu, '');
    const lines = (rest + text).split(/\r?\n|\r(?!$)/);
    if (lines.some(({ length }) => length > MAX_LINE_LENGTH))
      throw new UnreadableFile(`The file has a line of over ${MAX_LINE_LENGTH} characters.`);
    rest = lines.pop() ?? '';
    yield lines;
  }
  yield [rest];
}
