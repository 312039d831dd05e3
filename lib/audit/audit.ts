import { amountIn, type Difference, Fold, type Sum } from '../../lambdas/ledger/audit/fold';
import { type Days, SealCheck, type SealReport } from '../../lambdas/ledger/audit/seal-check';
import { chart, currencyOf, customerOf } from '../../lambdas/ledger/chart';
import { parseBalance } from '../../lambdas/money/amount';
import { DAY_MS, dayOf } from '../../lambdas/time/dates';
import { type Account, ApiError, type Counterpost, type Seal } from '../client';
import { count } from '../output/text';
import { canExplain } from './explain';

export interface AuditReport extends SealReport {
  readonly journals: number;
  readonly reversals: number;
  readonly totals: number;
  readonly customers: number;
  /** Accounts that moved during the audit. A whole audit allows for the new journals, and a period's passes over them. */
  readonly moving: string[];
  readonly differences: Difference[];
}

/** Stored figures by ledger account, with debits positive. */
export type Figures = Map<string, bigint>;

interface Stored {
  readonly now: Figures;
  readonly closed: Figures;
}

type Progress = (message: string) => void;

export interface AuditOptions {
  readonly progress?: Progress;
  /** The hash of a seal, which must be among those checked. */
  readonly trustedSeal?: string;
}

/**
 * Nothing gives a snapshot of the ledger, so the stored figures are read between two scans of the journals.
 * They must hold every journal of the first scan, and may hold any that only the second finds. No clock
 * decides which is which.
 */
export async function audit(
  client: Counterpost,
  { progress = () => {}, trustedSeal }: AuditOptions = {},
): Promise<AuditReport> {
  const seals = new SealCheck(await sealsOf(client, {}));
  const fold = new Fold(dayOf(Date.now() - DAY_MS));
  await scan(client, fold, 'sure', progress, seals);
  const stored = await readStored(client, fold, progress);
  // The accounts that only late journals touch were perhaps opened too late to be read.
  const accounts = [...new Set([...fold.now.keys(), ...stored.now.keys()])].sort();
  const moved = accounts.filter((account) => gapOf(fold.now.get(account), stored.now.get(account)) !== 0n);
  if (moved.length > 0 || compare(fold, stored, accounts).length > 0)
    await scan(client, fold, 'late', progress);

  const differences = [
    ...(await journalDifferences(client, fold)),
    ...compare(fold, stored, accounts),
    ...imbalances(stored.now),
  ];
  const customers = accounts.filter(customerOf).length;
  return {
    journals: fold.digests.size,
    reversals: fold.reversals.length,
    totals: accounts.length - customers,
    customers,
    moving: moved.filter((account) => !differences.some(({ subject }) => subject === account)),
    ...seals.report,
    differences: [...seals.differences(trustedSeal), ...differences],
  };
}

async function scan(
  client: Counterpost,
  fold: Fold,
  timing: 'sure' | 'late',
  progress: Progress,
  seals?: SealCheck,
): Promise<void> {
  let read = 0;
  for await (const journal of client.ledger.journals()) {
    fold.add(journal, timing);
    seals?.add(journal);
    progress(`${timing === 'sure' ? 'Folded' : 'Looking for new ones among'} ${count(++read, 'journal')}`);
  }
}

export async function totalsAt(client: Counterpost, asOf?: string): Promise<Figures> {
  const { accounts } = await client.ledger.trialBalance({ asOf });
  return new Map(
    accounts.map(({ account, currency, balance }) => [account, parseBalance(balance, currency)]),
  );
}

async function readStored(client: Counterpost, fold: Fold, progress: Progress): Promise<Stored> {
  const [closed, now] = [await totalsAt(client, fold.closedDay), await totalsAt(client)];
  // A customer's money is a liability, so their balance is a credit.
  const keep = ({ id, balance: { amount, currency } }: Account): void => {
    now.set(chart.customer(id, currency), -parseBalance(amount, currency));
    progress(`Read ${count(now.size, 'balance')}`);
  };
  for await (const account of client.accounts.list()) keep(account);
  // The list comes from an index, which may lag behind a new account.
  for (const name of fold.now.keys()) {
    const id = customerOf(name);
    const account = id && !now.has(name) ? await unlessMissing(client.accounts.get(id)) : undefined;
    if (account) keep(account);
  }
  return { now, closed };
}

/** Closed days no longer move, so they show a difference however busy the account is today. */
function compare(fold: Fold, stored: Stored, accounts: readonly string[]): Difference[] {
  return accounts.flatMap(
    (account) =>
      differenceOf(account, fold.now.get(account), stored.now.get(account), '') ??
      differenceOf(
        account,
        fold.closed.get(account),
        stored.closed.get(account),
        ` at the end of ${fold.closedDay}`,
      ) ??
      [],
  );
}

function differenceOf(
  account: string,
  sum: Sum | undefined,
  storedMinor: bigint | undefined,
  when: string,
): Difference | undefined {
  if (canExplain(gapOf(sum, storedMinor), sum?.lateMinor ?? [])) return undefined;
  const [kind, noun, sign] = customerOf(account)
    ? (['customer_balance', 'balance', -1n] as const)
    : (['total', 'total', 1n] as const);
  const shown = (minor = 0n): string => amountIn(currencyOf(account), minor * sign);
  const figure =
    storedMinor === undefined ? `no ${noun} is stored` : `the stored ${noun} is ${shown(storedMinor)}`;
  const late = sum?.lateMinor.length ? ', and those posted during the audit do not explain the gap' : '';
  return {
    kind,
    subject: account,
    message: `${figure}${when}, but the journals come to ${shown(sum?.sureMinor)}${late}`,
  };
}

function gapOf(sum: Sum | undefined, storedMinor = 0n): bigint {
  return storedMinor - (sum?.sureMinor ?? 0n);
}

/** Each item of the totals takes whole journals, so they balance even when read in the middle of a load. */
function imbalances(figures: Figures): Difference[] {
  const nets = new Map<string, bigint>();
  for (const [account, minor] of figures) {
    if (!customerOf(account)) nets.set(currencyOf(account), (nets.get(currencyOf(account)) ?? 0n) + minor);
  }
  return [...nets]
    .filter(([, net]) => net !== 0n)
    .map(([currency, net]) => ({
      kind: 'total',
      subject: currency,
      message: `the trial balance comes to ${amountIn(currency, net)}, not zero`,
    }));
}

export function journalDifferences(client: Counterpost, fold: Fold): Promise<Difference[]> {
  return fold.differences((id) => unlessMissing(client.ledger.journal(id)));
}

/** For days that are older than any seal, it gives the first, which says that they had no journal. */
export async function sealsOf(client: Counterpost, { from, to }: Days): Promise<Seal[]> {
  const seals = await client.ledger.seals({ from, to }).all();
  return seals.length > 0 || !to ? seals : (await client.ledger.seals({ from: to, limit: 1 })).data;
}

async function unlessMissing<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return undefined;
    throw error;
  }
}
