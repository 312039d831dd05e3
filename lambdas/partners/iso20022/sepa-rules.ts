import anyAscii from 'any-ascii';
import { isValidIBAN } from 'ibantools';
import { formatAmount, type Money } from '../../money/amount';
import { inSepaAlphabet } from './sepa-alphabet';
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
  const latin = anyAscii((text ?? '').normalize('NFC'));
  return inSepaAlphabet(latin).slice(0, maxLength).trim() || undefined;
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
