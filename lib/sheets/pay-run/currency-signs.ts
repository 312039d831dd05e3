import { MoneyError, parseCurrency } from '../../../lambdas/money/currency';

// Codes that are also words or first names. In a title or a note they seldom mean a currency.
const WORDS = new Set('ALL BAM BOB COP CUP GEL MAD MOP PEN RON RUB SOS TOP TRY'.split(' '));
// Signs that are spelled with letters, which would otherwise pass for words.
const SPELLED_SIGN = /^([ktu]shs?|shs|shillings?|f?cfa|euros?|dollars?|pounds|naira|pesos?|rupees?|cedis?)$/i;
const signsByCurrency = new Map<string, readonly string[]>();

/** The ways to mark an amount as in this currency, in lower case and longest first: kes, ksh. */
function signsOf(currency: string): readonly string[] {
  const known = signsByCurrency.get(currency);
  if (known) return known;
  // An ISO 4217 code starts with its country, whose own sign for it may differ from the world's.
  const locales = currency.length === 3 ? ['en', `en-${currency.slice(0, 2)}`] : [];
  const symbols = locales.flatMap((locale) =>
    new Intl.NumberFormat(locale, { style: 'currency', currency, currencyDisplay: 'narrowSymbol' })
      .formatToParts(0)
      .filter(({ type }) => type === 'currency')
      .map(({ value }) => value),
  );
  if (symbols.some((sign) => /sh$/i.test(sign))) symbols.push('sh', 'shilling');
  const signs = [...new Set([currency, ...symbols].map((sign) => sign.toLowerCase()))];
  signsByCurrency.set(
    currency,
    signs.sort((a, b) => b.length - a.length),
  );
  return signs;
}

export function isSignOf(currency: string, text: string): boolean {
  const sign = text.toLowerCase();
  const plain = sign
    .replace(/\.$/, '')
    .replace(/(?<=sh|shilling|euro)s$/, '')
    .replace(/^euro$/, 'eur');
  return signsOf(currency).some((each) => each === sign || each === plain);
}

/** The currency that a code or a sign stands for, unless several share the sign. */
export function codeOf(sign: string): string | undefined {
  if (isCode(sign)) return sign.toUpperCase();
  const [only, other] = ['EUR', 'KES', 'TZS', 'UGX'].filter((currency) => isSignOf(currency, sign));
  return other ? undefined : only;
}

/** The codes and signs of currencies that a text holds. */
export function currenciesIn(text: string): string[] {
  return (text.match(/\p{Sc}|\p{L}+/gu) ?? []).filter(
    (word) => /\p{Sc}/u.test(word) || SPELLED_SIGN.test(word) || isCode(word),
  );
}

const verdicts = new Map<string, boolean>();

function isCode(word: string): boolean {
  const code = word.toUpperCase();
  if (!/^([A-Z]{3}|USDC)$/.test(code) || WORDS.has(code)) return false;
  // A refusal is an exception, which is too slow to make for each cell of a large file.
  if (!verdicts.has(code)) {
    try {
      verdicts.set(code, parseCurrency(code) === code);
    } catch (error) {
      if (!(error instanceof MoneyError)) throw error;
      verdicts.set(code, false);
    }
  }
  return verdicts.get(code) === true;
}
