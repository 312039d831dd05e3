import { UnreadableFile } from '../../partners/bank-file';
import type { StatementLine } from './port';

// These hold for a whole file: the members of a zip share them.
export const MAX_PAYMENTS = 100_000;
export const MAX_STATEMENTS = 10_000;
export const MAX_UNPACKED_MEGABYTES = 400;

/** Of a payer's reference, a name, and a statement's id and account. */
export const MAX_TEXT_LENGTH = 140;
const MAX_ID_LENGTH = 35;
const MAX_NOTE_LENGTH = 500;
const MAX_REFERENCES = 4;
const MAX_OTHER_REFS = 16;
const MAX_NOTES = 8;
const NO_REFERENCE = /^(NOT ?PROVIDED|NONREF)$/i;

export function checkCounts(payments: number, statements = 0): void {
  const refuse = (limit: number, what: string): never => {
    const over = `${limit.toLocaleString('en-US')} ${what}`;
    throw new UnreadableFile(`The file has over ${over}. Ask the bank for shorter periods.`);
  };
  if (payments > MAX_PAYMENTS) refuse(MAX_PAYMENTS, 'payments');
  if (statements > MAX_STATEMENTS) refuse(MAX_STATEMENTS, 'statements');
}

/** The line with its texts cut to what is stored. */
export function boundedLine(line: StatementLine): StatementLine {
  const [paymentRef, bankRef] = [firstId([line.paymentRef]), firstId([line.bankRef])];
  const otherRefs = boundedRefs(line.otherRefs?.filter((ref) => ref !== paymentRef && ref !== bankRef));
  const notes = boundedNotes(line.notes);
  const ofPayer = (text = ''): string | undefined =>
    (line.direction === 'credit' && cut(text, MAX_TEXT_LENGTH)) || undefined;
  return {
    ...line,
    paymentRef,
    bankRef,
    entryRef: firstId([line.entryRef]),
    returnReason: firstId([line.returnReason]),
    references: cutEach(line.references, MAX_REFERENCES, MAX_TEXT_LENGTH),
    otherRefs: otherRefs.length > 0 ? otherRefs : undefined,
    notes: notes.length > 0 ? notes : undefined,
    payer: ofPayer(line.payer),
    payerAccount: ofPayer(line.payerAccount?.replace(/\s/g, '')),
  };
}

/** The first that is an id, and not a bank's word for having none. */
export function firstId(texts: readonly (string | undefined)[]): string | undefined {
  const id = texts.find((text) => text && !NO_REFERENCE.test(text));
  return (id && cut(id, MAX_ID_LENGTH)) || undefined;
}

export function boundedRefs(ids: readonly string[] = []): string[] {
  const distinct = [...new Set(ids)].filter((id) => !NO_REFERENCE.test(id));
  return [...new Set(cutEach(distinct, MAX_OTHER_REFS, MAX_TEXT_LENGTH))];
}

export function boundedNotes(texts: readonly string[] = []): string[] {
  return [...new Set(cutEach([...new Set(texts)], MAX_NOTES, MAX_NOTE_LENGTH))];
}

/** For a message, which quotes no more than finds the place. */
export function quoted(text: string): string {
  return JSON.stringify(text.slice(0, 40));
}

function cutEach(texts: readonly string[], most: number, maxLength: number): string[] {
  const filled = texts.filter((text) => text.trim());
  return filled.slice(0, most).map((text) => cut(text, maxLength));
}

/** A copy: V8 keeps a whole chunk of the file alive for as long as any slice of it is. */
function cut(text: string, maxLength: number): string {
  return text && Buffer.from(text.trim().replace(/\s+/g, ' ').slice(0, maxLength).trim()).toString();
}
