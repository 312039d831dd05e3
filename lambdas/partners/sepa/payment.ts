import { inSepaAlphabet, isAscii } from '../iso20022/sepa-alphabet';
import type { DetailsProblem, PaymentDetails, PaymentRequest, SendAnswer, StatusAnswer } from '../ports';
import type { PartnerRecords } from '../records';
import type { BankStatus } from './bank-status';
import type { BankBucket, StagedFile } from './bucket';
import { EEA, type SepaOptions } from './definition';
import { paymentIdOf } from './ids';

/** A payment's record, named by its id. Whichever of a send and a recall creates it wins the race. */
export interface Payment {
  readonly transferId: string;
  /** The one file that may ever be published under this id. Absent if a recall came first. */
  readonly file?: StagedFile & { readonly executionDate: string; readonly createdAt?: number };
  /** S3 said that the file is out. If the reply was lost, it may be out although this is not set. */
  readonly published?: boolean;
  /** From now on no send publishes, except one that had already read the record. */
  readonly recalledAt?: number;
  readonly recallWritten?: boolean;
  /** The bank's status, combined from all its files. */
  readonly word?: BankStatus;
  /** The keys of the bank's files that spoke of it, and may quote its names and IBAN. */
  readonly mentionedIn?: readonly string[];
}

export async function paymentStatus(
  records: PartnerRecords,
  bucket: BankBucket,
  { key }: PaymentRequest,
): Promise<StatusAnswer> {
  const id = paymentIdOf(key);
  const payment = await records.get<Payment>(id);
  return payment ? currentAnswer(bucket, id, payment) : { kind: 'not_found' };
}

export async function currentAnswer(bucket: BankBucket, id: string, payment: Payment): Promise<StatusAnswer> {
  const { file, word } = payment;
  if (word || !file) return bankAnswer(id, payment);
  // A slow send may yet publish it, which is what the saga's quiet period waits out.
  if (!payment.published && (await bucket.isStillStaged(file))) return { kind: 'not_found' };
  // While the bank can still collect the file, no operator may declare the payment unpaid.
  return { kind: 'pending', ref: id, unacknowledged: !(await bucket.holds(file.key)) };
}

export function bankAnswer(ref: string, { word }: Payment): SendAnswer {
  if (word?.kind === 'paid')
    return { kind: 'done', ref, ...(word.alsoRefused && { alsoRefused: word.alsoRefused }) };
  if (word?.kind === 'refused') return { kind: 'refused', code: word.code, boundToKey: true, ref };
  return { kind: 'pending', ref, ...(word?.kind === 'unclear' && { unclear: word.cause }) };
}

export function checkDetails(
  { beneficiary }: PaymentDetails,
  { debtor }: SepaOptions,
): DetailsProblem | undefined {
  // Transliteration finds something for any letter, so only a name of ASCII signs can come to nothing.
  if (isAscii(beneficiary.name) && !inSepaAlphabet(beneficiary.name)) {
    const message = 'The name has no character that SEPA carries. Spell it in letters.';
    return { field: 'beneficiary.name', message };
  }
  if (beneficiary.iban && !debtor.address && !EEA.includes(beneficiary.iban.slice(0, 2))) {
    const message =
      "This corridor cannot pay outside the EEA until its operator gives sepaRail's debtor.address.";
    return { field: 'beneficiary.iban', message };
  }
  return undefined;
}
