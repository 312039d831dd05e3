import { isValidIBAN } from 'ibantools';
import { formatAmount, type Money } from '../../money/amount';
import { inSepaAlphabet, isAscii } from './sepa-alphabet';
import { XmlAmount } from './write-xml';

// The schemas are looser than the scheme. These are the scheme's own limits.

export const NOT_SEPA_CODES = ['account_not_found', 'invalid_amount', 'invalid_details'] as const;

/** A payment that SEPA cannot carry. `code` is a failure code, and the message quotes no value. */
export class NotSepa extends Error {
  override readonly name = 'NotSepa';

  constructor(
    readonly code: (typeof NOT_SEPA_CODES)[number],
    message: string,
  ) {
    super(message);
  }
}

const MAX_AMOUNT_MINOR = 999_999_999_99n;
const MAX_NAME = 70;

/** Text in SEPA's alphabet, or `undefined` if none is left. It is cut last: transliteration lengthens it. */
export function sepaText(text: string | undefined, maxLength: number): string | undefined {
  return (
    inSepaAlphabet(asAscii(text ?? ''))
      .slice(0, maxLength)
      .trim() || undefined
  );
}

/** Most names only lose their accents, and need no table. */
function asAscii(text: string): string {
  const unaccented = text.normalize('NFD').replace(/(?<=[A-Za-z])[\u0300-\u0333]+/g, '');
  if (isAscii(unaccented)) return unaccented;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only when needed, and synchronously
  const { anyAscii } = require('./transliteration-table') as typeof import('./transliteration-table');
  return anyAscii(text.normalize('NFC'));
}

export function sepaName(name: string, whose: string): string {
  const text = sepaText(name, MAX_NAME);
  if (!text) throw new NotSepa('invalid_details', `The ${whose}'s name has no character that SEPA carries.`);
  return text;
}

/** An identifier is matched later, so it is refused rather than changed. */
export function sepaId(id: string): string {
  if (sepaText(id, 35) !== id || /^\/|\/$|\/\//.test(id)) {
    throw new NotSepa(
      'invalid_details',
      'An identifier must be 1 to 35 SEPA characters, with no leading, trailing or doubled slash.',
    );
  }
  return id;
}

export function sepaIban(iban: string, whose: string): string {
  if (!isValidIBAN(iban)) throw new NotSepa('account_not_found', `The ${whose}'s IBAN is not valid.`);
  return iban;
}

export function sepaAmount({ amountMinor, currency }: Money): XmlAmount {
  if (currency !== 'EUR' || amountMinor < 1n || amountMinor > MAX_AMOUNT_MINOR) {
    throw new NotSepa('invalid_amount', 'SEPA carries from EUR 0.01 to EUR 999,999,999.99.');
  }
  return new XmlAmount(formatAmount(amountMinor, currency), currency);
}
