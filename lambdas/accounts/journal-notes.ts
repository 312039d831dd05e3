import { ERASED } from '../store/definition';
import { Refusal } from '../store/request';

type Party = Partial<Record<(typeof DETAILS)[number], string>>;

const DETAILS = ['name', 'phone', 'iban'] as const;
// A shorter name, such as "Fee", is more likely to be an ordinary word.
const MIN_CHARACTERS = 5;

/** A journal can never be changed, so erasure could not reach a person whom its note names. */
export function assertNamesNobody(note: string, parties: readonly Party[], field: string): void {
  const words = wordsOf(note);
  for (const detail of DETAILS) {
    const isIn = (sought: string): boolean =>
      // A number may be written in groups.
      detail === 'name' ? ` ${words} `.includes(` ${sought} `) : words.replaceAll(' ', '').includes(sought);
    if (
      parties
        .filter((party) => party[detail] !== ERASED)
        .map((party) => wordsOf(party[detail]))
        .some((each) => each.length >= MIN_CHARACTERS && isIn(each))
    ) {
      const message = `The ${field} holds a person's ${detail}, and a journal can never be erased. Write the account's or the transfer's id instead.`;
      throw new Refusal('impossible', 'note_names_customer', message, field);
    }
  }
}

function wordsOf(text = ''): string {
  return (
    text
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join(' ');
}
