import { type Account, getAccount } from '../accounts/accounts';
import { isReversed } from '../accounts/bank-movements';
import type { LatestDeposits } from '../accounts/equal-deposits';
import { accountsQuotedIn } from '../accounts/funding-reference';
import { chart } from '../ledger/chart';
import { parseMoney } from '../money/amount';
import { MoneyError } from '../money/currency';
import { Refusal } from '../store/request';
import { DAY_MS, isoTime } from '../time/dates';
import type { Service } from '../transfer/service';
import { bookingReferenceOf } from './booking-reference';
import { wasReopened } from './breaks';
import { type Candidate, referencesOf } from './candidates';
import { type CreditDeposit, depositCredit } from './deposit';
import type { Finding, Line } from './line';
import { isBeforeCharges, isExactly } from './line-amounts';
import { lineMatchOf, matchesOf } from './matches';
import { countedForImporter } from './threshold';
import { unmatchedBreak } from './unmatched';

// A person may book a credit on the payer's word some days before the bank does.
const BOOKED_AHEAD_DAYS = 10;

const PERHAPS_CORRECTED =
  'Another entry with this bank reference has the journal that it names. If the bank says that this entry only ' +
  'corrects that one, resolve, naming the journal. If the bank credited both, allocate this one.';

/** The account whose funding reference a credit quotes, if it quotes exactly one that exists. */
export async function fundedAccountOf(service: Service, line: Line): Promise<Account | undefined> {
  if (line.direction !== 'credit') return undefined;
  const texts = [line.paymentRef ?? '', ...line.references, ...(line.notes ?? [])];
  const ids = [...new Set(texts.flatMap(accountsQuotedIn))];
  const found = await Promise.all(ids.map((id) => getAccount(service, undefined, id).catch(unlessRefusal)));
  const [account, another] = found.filter((each) => each !== undefined);
  return another ? undefined : account;
}

export interface Funding {
  readonly funded: Account;
  readonly latest: LatestDeposits;
  /** What is booked under the line's references. None of it could be matched. */
  readonly found: readonly Candidate[];
  readonly actor: string;
}

/** Deposits a credit that quotes a funding reference, unless something leaves room for doubt. */
export async function depositByReference(service: Service, line: Line, funding: Funding): Promise<Finding> {
  const { funded, latest, found, actor } = funding;
  const accountId = funded.id;
  const held = async (notDeposited: string, corrected?: string): Promise<Finding> => {
    const usual = await unmatchedBreak(service, line);
    const doubt = corrected && ({ reason: 'possible_duplicate', remedy: PERHAPS_CORRECTED } as const);
    // The payer is probably the person who was erased. The bank's reference still finds the credit.
    const anonymous = funded.erasure && { payer: undefined, text: undefined, references: [] };
    const details = { ...usual.details, ...anonymous, accountId, notDeposited, journalId: corrected };
    return { kind: 'break', ...usual, ...doubt, details };
  };
  const objection = objectionTo(line, funded);
  if (objection) return held(objection);
  const corrected = found.find(
    (each) => each.isOwnReference && !each.isReversed && each.accountId === accountId,
  );
  if (corrected)
    return held("Another entry with the bank's reference for this one was deposited.", corrected.id);

  try {
    const credit: CreditDeposit = {
      caseId: line.caseId,
      openCase: line.case,
      bookedOn: line.bookedOn,
      amount: { amount: line.amount, currency: line.currency },
      floatAccount: line.ledgerAccount ?? chart.bankFloat(line.currency),
      accountId,
      references: [await bookingReferenceOf(service, line), ...referencesOf(line)],
      latest,
      act: {
        action: 'resolved',
        actor,
        note: `It quotes the funding reference of ${accountId}, and was deposited.`,
      },
    };
    const counted = { kind: 'deposits', amount: parseMoney(line), actor } as const;
    const { id } = await depositCredit(service, credit, await countedForImporter(service, counted));
    return { kind: 'deposit', journalId: id, isNew: true };
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof MoneyError)) throw error;
    const meanwhile = await lineMatchOf(service, line.caseId);
    return meanwhile ? { ...meanwhile, isNew: false } : held(error.message);
  }
}

function objectionTo(line: Line, funded: Account): string | undefined {
  if (line.settledBy) return 'Its case was closed.';
  if (wasReopened(line.case)) return 'Its match was withdrawn.';
  if (line.currency !== funded.currency) return `The account holds ${funded.currency}.`;
  if (line.returnReason) return 'The bank marks it as a return or a reversal.';
  if (line.kind) return 'The bank does not show it as one payment.';
  if (line.resembles) return 'It may repeat an entry of another statement.';
  if (line.statement.revisions.length > 1)
    return 'Its statement was revised, so it may correct another entry.';
  return undefined;
}

/** The deposits and journals that gave the account this amount, under whatever reference, and have no line yet. */
export async function unmatchedByHand(
  service: Service,
  line: Pick<Line, 'amount' | 'currency' | 'direction' | 'bookedOn' | 'charges'>,
  accountId: string,
  latest: LatestDeposits,
): Promise<string[]> {
  const { ledger, store } = service;
  const bookedAt = Math.min(store.clock.now(), line.bookedOn ? Date.parse(line.bookedOn) : Infinity);
  const since = isoTime(bookedAt - BOOKED_AHEAD_DAYS * DAY_MS);
  // The index may not yet show the latest.
  const ids = [
    ...new Set(
      [...(await ledger.idsSince(accountId, since, ['deposit', 'manual'])), latest.byHand ?? []].flat(),
    ),
  ];
  const matches = await matchesOf(service, ids);
  const equal: string[] = [];
  for (const id of ids.filter((_, index) => !matches[index])) {
    const { postedAt = '', entries = [] } = (await ledger.get(id)) ?? {};
    const isEqual = entries.some(
      (entry) =>
        entry.account === chart.customer(accountId, line.currency) &&
        entry.direction === 'credit' &&
        (isExactly(line, entry) || isBeforeCharges(line, entry)),
    );
    if (isEqual && postedAt >= since && !(await isReversed(service, id))) equal.push(id);
  }
  return equal;
}

function unlessRefusal(error: unknown): undefined {
  if (error instanceof Refusal) return undefined;
  throw error;
}
