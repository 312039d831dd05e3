// An ISO 11649 creditor reference is RF, two check digits and up to 21 letters and digits. Ours spells the
// account's id in base 32, so every account has one, and finding its account needs no stored list.

// Crockford's alphabet has no I, L, O or U to misread.
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const BODY_LENGTH = 20;
const ID_PREFIX = 'acc_';
const ID_DIGITS = 24;
const CANDIDATE = new RegExp(`(?=(RF\\d{2}[${ALPHABET}]{${BODY_LENGTH}}))`, 'g');

export function fundingReferenceOf(accountId: string): string {
  const digits = BigInt(`0x${accountId.slice(ID_PREFIX.length)}`).toString(32);
  const body = [...digits.padStart(BODY_LENGTH, '0')].map((digit) => ALPHABET[parseInt(digit, 32)]).join('');
  const asNumber = BigInt([...`${body}RF00`].map((character) => parseInt(character, 36)).join(''));
  return `RF${String(98n - (asNumber % 97n)).padStart(2, '0')}${body}`;
}

/** The ids of the accounts whose references a text quotes, in any case and among any spaces and words. */
export function accountsQuotedIn(text: string): string[] {
  const compact = text
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/gu, '');
  return [...compact.matchAll(CANDIDATE)].flatMap(([, reference = '']) => {
    const value = [...reference.slice(-BODY_LENGTH)].reduce(
      (sum, character) => sum * 32n + BigInt(ALPHABET.indexOf(character)),
      0n,
    );
    const accountId = ID_PREFIX + value.toString(16).padStart(ID_DIGITS, '0');
    return fundingReferenceOf(accountId) === reference ? [accountId] : [];
  });
}
