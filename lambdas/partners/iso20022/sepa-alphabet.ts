const OUTSIDE_ALPHABET = /[^A-Za-z0-9/?:().,'+-]+/g;
const STAND_INS: Readonly<Record<string, string>> = {
  '&': '+',
  '"': "'",
  '`': "'",
  _: '-',
  ';': ',',
  '[': '(',
  ']': ')',
};

export const isAscii = (text: string): boolean => /^\p{ASCII}*$/u.test(text);

/** ASCII text with each sign that SEPA lacks replaced by a similar one, or by a space. */
export function inSepaAlphabet(ascii: string): string {
  return ascii
    .replace(/./g, (sign) => STAND_INS[sign] ?? sign)
    .replace(OUTSIDE_ALPHABET, ' ')
    .trim();
}
