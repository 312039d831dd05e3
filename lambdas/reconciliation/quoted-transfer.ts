import { currencyOf } from '../ledger/chart';
import { stepOf } from '../saga/record';
import type { Service } from '../transfer/service';
import type { Transfer } from '../transfer/terms';
import { mayHold } from './bank-accounts';
import type { Line } from './line';
import type { Quote } from './match-return';

// Rails give long references, so a shorter word in a text is none.
const REFERENCE_IN_TEXT = /[\w-]{20,64}/g;
const MAX_WORDS = 4;

/** The transfer whose payout the line quotes, on whichever bank account. */
export async function transferQuotedBy(service: Service, line: Line): Promise<Quote | undefined> {
  const { paymentRef, otherRefs = [], references, notes = [] } = line;
  const byPaymentRef = await onlyTransfer(service, paymentRef ? [paymentRef] : []);
  if (byPaymentRef) return { transfer: byPaymentRef, isInText: false };
  // The ids of a batch may be those of its first payment, so they say nothing of another that has its own.
  const ids = line.partOf && line.partOf.amount !== line.amount && paymentRef ? [] : otherRefs;
  const byOtherId = await onlyTransfer(service, ids);
  if (byOtherId) return { transfer: byOtherId, isInText: false };
  if (paymentRef && !line.returnReason) return undefined;
  const words = [...references, ...notes].flatMap((text) => text.match(REFERENCE_IN_TEXT) ?? []);
  const byText = await onlyTransfer(service, [...new Set(words)].slice(0, MAX_WORDS));
  return byText && { transfer: byText, isInText: true };
}

/** Whether the line's bank account may be the one from which the transfer was paid. */
export function isOnItsAccount({ config }: Service, line: Line, { terms }: Transfer): boolean {
  if (line.currency !== currencyOf(terms.floatAccount) && !line.ledgerAccount) return false;
  return mayHold(config.bankAccounts ?? {}, line.statement.account, terms.floatAccount);
}

async function onlyTransfer({ sagas }: Service, refs: readonly string[]): Promise<Transfer | undefined> {
  // Some banks fold the case of what they quote.
  const spellings = [...new Set(refs.flatMap((ref) => [ref, ref.toUpperCase(), ref.toLowerCase()]))];
  const ids = new Set((await Promise.all(spellings.map((ref) => sagas.idsByRef(ref)))).flat());
  const quoted = (await sagas.findMany([...ids])).filter(
    (found) => found && spellings.includes(stepOf(found.record, 'payout').ref ?? ''),
  );
  // Two rails may have given one reference, and then it proves nothing.
  return quoted.length === 1 ? quoted[0] : undefined;
}
