import { type Difference, Fold, totalDifferences } from '../../lambdas/ledger/audit/fold';
import { type Days, SealCheck } from '../../lambdas/ledger/audit/seal-check';
import { addDays } from '../../lambdas/time/dates';
import type { Counterpost } from '../client';
import { count } from '../output/text';
import {
  type AuditOptions,
  type AuditReport,
  type Figures,
  journalDifferences,
  sealsOf,
  totalsAt,
} from './audit';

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
  let fold = new Fold();
  const flush = async (): Promise<void> => {
    reversals += fold.reversals.length;
    differences.push(...(await journalDifferences(client, fold)));
    fold = new Fold();
  };
  for await (const journal of client.ledger.journals({ ...days, by: 'effective' })) {
    for (const [account, net] of fold.add(journal, 'sure'))
      sums.set(account, (sums.get(account) ?? 0n) + net);
    progress(`Folded ${count(++journals, 'journal')}`);
    if (journals % JOURNALS_IN_MEMORY === 0) await flush();
  }
  await flush();

  const storedNow = await movements(client, days);
  const accounts = [...new Set([...sums.keys(), ...storedNow.keys()])].sort();
  const moving = accounts.filter((account) => stored.get(account) !== storedNow.get(account));
  differences.push(
    ...totalDifferences(stored, sums, 'in these days').filter(({ subject }) => !moving.includes(subject)),
  );
  return { journals, reversals, totals: accounts.length, customers: 0, moving, differences };
}

/** What the trial balance says that the days did to each account. */
async function movements(client: Counterpost, { from, to }: Days): Promise<Figures> {
  const moved = await totalsAt(client, to);
  for (const [account, opening] of from ? await totalsAt(client, addDays(from, -1)) : [])
    moved.set(account, (moved.get(account) ?? 0n) - opening);
  return moved;
}
