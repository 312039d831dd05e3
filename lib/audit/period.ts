import { currencyOf, customerOf } from '../../lambdas/ledger/chart';
import { addDays } from '../../lambdas/time/dates';
import type { Counterpost } from '../client';
import { count } from '../output/text';
import {
  amountIn,
  type AuditOptions,
  type AuditReport,
  type Figures,
  reversalDifferences,
  totalsAt,
} from './audit';
import { type Difference, Fold } from './fold';
import { type Days, SealCheck, sealsOf } from './seal-check';

type Folded = Omit<AuditReport, 'sealedDays' | 'lastSeal'>;

const JOURNALS_IN_MEMORY = 5_000;

/**
 * Reads only the period's journals: by the day of posting for the seals, and by the effective day for the totals.
 * Customers' balances, and any item that is in no index, are left to the whole audit.
 */
export async function auditPeriod(
  client: Counterpost,
  days: Days,
  { progress = () => {}, trustedSeal }: AuditOptions = {},
): Promise<AuditReport> {
  const seals = new SealCheck(await sealsOf(client, days), days);
  let read = 0;
  for await (const journal of client.ledger.journals({ ...days, by: 'posted' })) {
    seals.add(journal);
    progress(`Digested ${count(++read, 'journal')}`);
  }
  let folded = await foldPeriod(client, days, progress);
  // The index may have lagged behind a journal that the totals had.
  if (folded.differences.some(({ kind }) => kind === 'total'))
    folded = await foldPeriod(client, days, progress);
  return {
    ...folded,
    ...seals.report,
    differences: [...seals.differences(trustedSeal), ...folded.differences],
  };
}

async function foldPeriod(
  client: Counterpost,
  days: Days,
  progress: (message: string) => void,
): Promise<Folded> {
  const stored = await movements(client, days);
  const sums: Figures = new Map();
  const differences: Difference[] = [];
  let [journals, reversals] = [0, 0];
  let fold = new Fold('');
  const flush = async (): Promise<void> => {
    for (const [account, { sureMinor }] of fold.now)
      if (!customerOf(account)) sums.set(account, (sums.get(account) ?? 0n) + sureMinor);
    reversals += fold.reversals.length;
    differences.push(...fold.differences, ...(await reversalDifferences(client, fold)));
    fold = new Fold('');
  };
  for await (const journal of client.ledger.journals({ ...days, by: 'effective' })) {
    fold.add(journal, 'sure');
    progress(`Folded ${count(++journals, 'journal')}`);
    if (journals % JOURNALS_IN_MEMORY === 0) await flush();
  }
  await flush();

  const storedNow = await movements(client, days);
  const accounts = [...new Set([...sums.keys(), ...storedNow.keys()])].sort();
  const moving = accounts.filter((account) => stored.get(account) !== storedNow.get(account));
  for (const account of accounts) {
    const [total = 0n, sum = 0n] = [stored.get(account), sums.get(account)];
    if (total === sum || moving.includes(account)) continue;
    const [ofTotal, ofJournals] = [total, sum].map((minor) => amountIn(currencyOf(account), minor));
    const message = `the stored total moves by ${ofTotal} in these days, but the journals come to ${ofJournals}`;
    differences.push({ kind: 'total', subject: account, message });
  }
  return { journals, reversals, totals: accounts.length, customers: 0, moving, differences };
}

/** What the trial balance says that the days did to each account. */
async function movements(client: Counterpost, { from, to }: Days): Promise<Figures> {
  const moved = await totalsAt(client, to);
  for (const [account, opening] of from ? await totalsAt(client, addDays(from, -1)) : [])
    moved.set(account, (moved.get(account) ?? 0n) - opening);
  return moved;
}
