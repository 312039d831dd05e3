// The syntax of ISO 9735, version 3: segments of elements of components.

/** A tag and its elements. An element is one value, or its components. */
export type Segment = readonly [tag: string, ...elements: (string | readonly string[])[]];

export interface ReadSegment {
  readonly tag: string;
  readonly elements: readonly (readonly string[])[];
}

/** A party to an interchange, as its id and that id's qualifier. */
export type Party = readonly [id: string, qualifier: string];

export interface Envelope {
  /** At most 14 characters. */
  readonly reference: string;
  readonly sender: Party;
  readonly recipient: Party;
}

export interface Message {
  /** Its name, version, release and agency. */
  readonly type: readonly string[];
  readonly body: readonly Segment[];
  readonly wantsContrl?: boolean;
}

export class InvalidEdifact extends Error {
  override readonly name = 'InvalidEdifact';
}

/** Component and element separators, decimal mark, release character, a space, segment terminator. */
const USUAL_SIGNS = ":+.? '";
// UNOC is Latin-1, and the smaller sets UNOA and UNOB lie within it.
const ENCODING = 'latin1';

export const OUTSIDE_UNOC = /[^\x20-\x7e\xa0-\xff]/gu;
export const MESSAGE_REFERENCE = '1';

/** An interchange of one message. The same input gives the same bytes. */
export function writeInterchange(envelope: Envelope, preparedAt: number, message: Message): Buffer {
  const { reference, sender, recipient } = envelope;
  const { type, body, wantsContrl } = message;
  const stamp = digitsOf(preparedAt);
  const prepared = [stamp.slice(2, 8), stamp.slice(8, 12)];
  const request = wantsContrl ? ['', '', '', '1'] : [];
  const segments: Segment[] = [
    ['UNB', ['UNOC', '3'], sender, recipient, prepared, reference, ...request],
    ['UNH', MESSAGE_REFERENCE, type],
    ...body,
    ['UNT', `${body.length + 2}`, MESSAGE_REFERENCE],
    ['UNZ', '1', reference],
  ];
  return Buffer.from(`UNA${USUAL_SIGNS}${segments.map(textOf).join('')}`, ENCODING);
}

/** CCYYMMDDHHMMSS and milliseconds, in UTC. */
export function digitsOf(milliseconds: number): string {
  return new Date(milliseconds).toISOString().replace(/\D/g, '');
}

function textOf(segment: Segment): string {
  const elements = segment.map((element) => [element].flat().map(escaped).join(':'));
  return `${elements.join('+')}'`;
}

function escaped(value: string): string {
  if (value.match(OUTSIDE_UNOC)) throw new InvalidEdifact('A value has a character that UNOC lacks.');
  return value.replace(/[:+?']/g, '?$&');
}

/** The segments from UNB through UNZ. Throws unless the interchange is whole and its counts are right. */
export function readInterchange(bytes: Buffer): ReadSegment[] {
  const segments = readSegments(bytes.toString(ENCODING).replace(/[\r\n]/g, ''));
  const [header, trailer] = [segments[0], segments.at(-1)];
  if (header?.tag !== 'UNB' || trailer?.tag !== 'UNZ') {
    throw new InvalidEdifact('An interchange must start with UNB and end with UNZ.');
  }
  const messages = messagesIn(segments);
  checkTrailer(trailer, messages.length, valueOf(header, 4));
  for (const message of messages) checkTrailer(message.at(-1), message.length, valueOf(message[0], 0));
  return segments;
}

/** Each message's segments, from its UNH through its UNT. */
export function messagesIn(segments: readonly ReadSegment[]): ReadSegment[][] {
  return segments.flatMap(({ tag }, start) => {
    if (tag !== 'UNH') return [];
    const length = segments.slice(start).findIndex((segment) => segment.tag === 'UNT') + 1;
    if (length === 0) throw new InvalidEdifact('A message has no UNT.');
    return [segments.slice(start, start + length)];
  });
}

export function valueOf(segment: ReadSegment | undefined, element: number, component = 0): string {
  return segment?.elements[element]?.[component] ?? '';
}

function checkTrailer(trailer: ReadSegment | undefined, count: number, reference: string): void {
  if (Number(valueOf(trailer, 0)) !== count) {
    throw new InvalidEdifact(`${trailer?.tag} counts ${valueOf(trailer, 0)}, but there are ${count}.`);
  }
  if (valueOf(trailer, 1) !== reference) {
    throw new InvalidEdifact(`${trailer?.tag} does not repeat its header's reference.`);
  }
}

function readSegments(text: string): ReadSegment[] {
  const hasAdvice = text.startsWith('UNA');
  const [componentEnd, elementEnd, , release, , segmentEnd] = hasAdvice ? text.slice(3, 9) : USUAL_SIGNS;
  const segments: ReadSegment[] = [];
  let elements: string[][] = [];
  let components: string[] = [];
  let value = '';
  let isReleased = false;
  for (const sign of hasAdvice ? text.slice(9) : text) {
    if (!isReleased && (sign === componentEnd || sign === elementEnd || sign === segmentEnd)) {
      components.push(value);
      value = '';
      if (sign === componentEnd) continue;
      elements.push(components);
      components = [];
      if (sign === elementEnd) continue;
      segments.push({ tag: elements[0]?.[0]?.trim() ?? '', elements: elements.slice(1) });
      elements = [];
    } else {
      // A space in the release character's place says that there is none.
      isReleased = !isReleased && sign === release && release !== ' ';
      if (!isReleased) value += sign;
    }
  }
  return segments;
}
