import { describeMoney } from '../../../lambdas/money/amount';
import { DAY_MS } from '../../../lambdas/time/dates';
import type { Beneficiary, Counterpost, Transfer } from '../../client';
import { destinationOf } from '../transfer-text';
import type { RowProblem } from './cells';
import { isRewritable, ReferenceIndex } from './references';
import { identityOf, type Payment } from './rows';
import { cellOf } from './sheet/grid';

const HISTORY_DAYS = 45;
// 01/03/2026, Mar-26 and 1-Mar: what spreadsheets make of "2026-03-01" and "March 2026".
const SPREADSHEET_DATE = /^(\d{1,4}[./-]\d{1,2}[./-]\d{1,4}|\p{L}{3,4}[-. ]+\d{2}|\d{1,2}[-. ]+\p{L}{3,4})$/u;

/** The sender has all of the money and the beneficiary none. After a write-off both may have it. */
export function isRefunded({ status }: Transfer): boolean {
  return ['rejected', 'compensated', 'returned'].includes(status);
}

/**
 * What an account has sent lately, which tells a run what is left to send and to fund. It may lag or fall
 * short: the idempotency keys are what stops a second payment.
 */
export class History {
  private readonly byIdentity = new Map<string, Transfer>();

  /** No key stops a rewritten reference, so for a file that may hold one the whole list is read. */
  static async of(
    client: Counterpost,
    accountId: string,
    payments: readonly Payment[],
    progress: (read: number) => void,
  ): Promise<History> {
    const history = new History();
    const references = new Set(payments.map(({ reference }) => reference));
    const since = [...references].some(isRewritable) ? '' : recently();
    const people = new Set(
      payments.flatMap(({ beneficiary }) => [destinationOf(beneficiary), nameOf(beneficiary)]),
    );
    let read = 0;
    for await (const transfer of client.transfers.list({ accountId })) {
      if (transfer.createdAt < since) break;
      progress(++read);
      if (!people.has(destinationOf(transfer.beneficiary)) && !people.has(nameOf(transfer.beneficiary)))
        continue;
      const identity = identityOf({ ...transfer, reference: referenceOf(transfer) });
      const newer = history.byIdentity.get(identity);
      if (!newer || (isRefunded(newer) && !isRefunded(transfer))) history.byIdentity.set(identity, transfer);
    }
    return history;
  }

  /** The transfer that stands for this row: one that was not refunded, or else the latest. */
  transferFor(payment: Payment): Transfer | undefined {
    return this.byIdentity.get(identityOf(payment));
  }

  /** Rows that were sent, and have been changed since. `due` are those that this run would send. */
  conflicts(payments: readonly Payment[], due: readonly Payment[]): RowProblem[] {
    const inFile = new Set(payments.map(identityOf));
    const byDestination = new ReferenceIndex<Transfer>();
    const byName = new ReferenceIndex<Transfer>();
    const byAmount = new Map<string, Transfer>();
    const since = recently();
    for (const [identity, transfer] of this.byIdentity) {
      if (inFile.has(identity) || isRefunded(transfer)) continue;
      const { beneficiary, send, createdAt } = transfer;
      byDestination.add(destinationOf(beneficiary), referenceOf(transfer), transfer);
      if (createdAt < since) continue;
      byName.add(nameOf(beneficiary), referenceOf(transfer), transfer);
      if (!byAmount.has(amountKey(beneficiary, send.amount)))
        byAmount.set(amountKey(beneficiary, send.amount), transfer);
    }
    const toSend = new Set(due);
    return payments.flatMap((payment) => {
      const { line, beneficiary, reference, amount } = payment;
      const message = toSend.has(payment)
        ? (rewritten(payment, byDestination.find(destinationOf(beneficiary), reference)) ??
          changedDestination(byName.find(nameOf(beneficiary), reference)) ??
          turnedIntoDate(payment, byAmount.get(amountKey(beneficiary, amount))))
        : changedAmount(payment, this.transferFor(payment));
      return message ? [{ line, message }] : [];
    });
  }
}

function recently(): string {
  return new Date(Date.now() - HISTORY_DAYS * DAY_MS).toISOString();
}

function amountKey(beneficiary: Beneficiary, amount: string): string {
  return `${destinationOf(beneficiary)} ${amount}`;
}

function nameOf({ name }: Beneficiary): string {
  return cellOf(name).text.toLowerCase();
}

function referenceOf({ reference }: Transfer): string {
  return cellOf(reference ?? '').text;
}

function changedDestination(namesake: Transfer | undefined): string | undefined {
  if (!namesake) return undefined;
  const { id, beneficiary, createdAt } = namesake;
  return `A payment for this name was sent to ${destinationOf(beneficiary)} under this reference on ${createdAt.slice(0, 10)} (${id}). To pay this number as well, give it a new reference.`;
}

function changedAmount(
  { amount, receiveCurrency }: Payment,
  earlier: Transfer | undefined,
): string | undefined {
  if (!earlier) return undefined;
  const { id, send, receive, createdAt } = earlier;
  if (isRefunded(earlier) || (send.amount === amount && receive.currency === receiveCurrency))
    return undefined;
  const sent = `${describeMoney(send)} for ${receive.currency}`;
  return `This beneficiary was sent ${sent} under this reference on ${createdAt.slice(0, 10)} (${id}). A further payment needs a new reference.`;
}

/** A month's name may be in a language that `ReferenceIndex` does not know, so the same amount is a clue too. */
function turnedIntoDate(payment: Payment, alike: Transfer | undefined): string | undefined {
  const shapeOf = (text: string): string => text.replace(/\p{L}+/gu, 'a').replace(/\d+/g, '9');
  const { reference } = payment;
  if (!alike?.reference || !SPREADSHEET_DATE.test(reference)) return undefined;
  if (SPREADSHEET_DATE.test(alike.reference) && shapeOf(alike.reference) === shapeOf(reference))
    return undefined;
  return rewritten(payment, alike);
}

function rewritten({ reference }: Payment, alike: Transfer | undefined): string | undefined {
  if (!alike) return undefined;
  return `reference "${reference}" may be a spreadsheet's rewriting of "${alike.reference}", which ${alike.id} paid. Put that back or, for a new payment, add a word.`;
}
