import { damaged } from './xml';

/** Both count from 1. */
export interface Address {
  readonly line: number;
  readonly column: number;
}

export interface Range {
  readonly first: Address;
  readonly last: Address;
}

export const LAST: Address = { line: 1_048_576, column: 16_384 };

/** "C7". "C" and "7" take the rest from `otherwise`. */
export function addressOf(text: string, otherwise?: Address): Address {
  const match = /^\$?([A-Z]{0,3})\$?(\d{0,7})$/i.exec(text);
  const [letters, digits] = [match?.[1] ?? '', match?.[2]];
  let column = letters ? 0 : otherwise?.column;
  for (let at = 0; at < letters.length; at++) column = (column ?? 0) * 26 + (letters.charCodeAt(at) % 32);
  const line = digits ? Number(digits) : otherwise?.line;
  if (!column || !line || !(letters || digits)) throw damaged("a cell's address is not valid");
  return { line, column };
}

export function rangeOf(text: string): Range {
  const [first = '', last = first] = text.split(':');
  return { first: addressOf(first, { line: 1, column: 1 }), last: addressOf(last, LAST) };
}

export function contains({ first, last }: Range, { line, column }: Address): boolean {
  return line >= first.line && line <= last.line && column >= first.column && column <= last.column;
}
