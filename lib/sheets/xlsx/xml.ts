import { StringDecoder } from 'node:string_decoder';
import { SaxesParser } from 'saxes';
import { unreadable, type UnreadableFile } from '../grid';

/** Its name has no prefix, since writers choose their own and strict OOXML has other namespaces. */
export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  children: Element[];
  text: string;
}

/** Takes the elements of one name as they end, so that the tree need not hold them. */
export interface Stream {
  readonly name: string;
  take(element: Element): void;
  isDone?(): boolean;
}

export const NO_ELEMENT: Element = { name: '', attributes: {}, children: [], text: '' };

const MAX_DEPTH = 64;

/** Returns the root element. `onElement` may throw to end the parse. */
export async function parseXml(
  chunks: AsyncIterable<Buffer>,
  onElement: () => void,
  stream?: Stream,
): Promise<Element> {
  const parser = new SaxesParser({ xmlns: false, position: false });
  const ancestors: Element[] = [];
  let current: Element = { name: '', attributes: {}, children: [], text: '' };
  const document = current;
  const addText = (text: string): void => void (current.text += text);
  // Most elements have one child or none, and pushing onto an empty array reserves room for many.
  const addChild = (element: Element): void => {
    if (current.children.length === 0) current.children = [element];
    else current.children.push(element);
  };
  parser.on('opentag', ({ name, attributes }) => {
    onElement();
    if (ancestors.push(current) > MAX_DEPTH) throw damaged('its XML is nested too deeply');
    current = {
      name: name.slice(name.indexOf(':') + 1),
      attributes,
      children: NO_ELEMENT.children,
      text: '',
    };
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const ended = current;
    current = ancestors.pop() ?? document;
    if (ended.name === stream?.name) stream.take(ended);
    // A reader that knows none of a writer's extensions takes the fallback.
    else if (ended.name === 'AlternateContent') child(ended, 'Fallback').children.forEach(addChild);
    else addChild(ended);
  });
  parser.on('error', () => {
    throw damaged('its XML is not well formed');
  });

  let decoder: StringDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= new StringDecoder(chunk.toString('hex', 0, 2) === 'fffe' ? 'utf16le' : 'utf8');
    parser.write(decoder.write(chunk));
    if (stream?.isDone?.()) return NO_ELEMENT;
  }
  parser.close();
  return document.children[0] ?? NO_ELEMENT;
}

export function child(parent: Element, name: string): Element {
  for (const each of parent.children) if (each.name === name) return each;
  return NO_ELEMENT;
}

export function descendants(parent: Element, name: string): Element[] {
  return parent.children.flatMap((each) => (each.name === name ? each : descendants(each, name)));
}

/** An xsd:boolean. Flags hide things, so a spelling that is not known counts as set. */
export function isSet(value: string | undefined, whenAbsent = false): boolean {
  return value === undefined ? whenAbsent : !/^\s*(0|false|off)\s*$/i.test(value);
}

export function damaged(cause: string): UnreadableFile {
  return unreadable(`The .xlsx workbook is damaged: ${cause}. Open it in a spreadsheet and save it again.`);
}
