// Control codes, line separators, and the marks that reorder the text around them.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\p{Bidi_Control}]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that cannot move the cursor, recolour the terminal or pass for two lines. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, escaped);
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

/** For a file format in which a line break would start a record. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, ' ').trim());
}
