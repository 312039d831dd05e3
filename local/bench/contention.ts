import { isDeepStrictEqual } from 'node:util';
import type { Controls } from '../../lambdas/controls/definition';
import { totalledAs } from '../../lambdas/ledger/chart';
import { netBy } from '../../lambdas/ledger/journal';
import { fromJson, type StoredJournal, toJson } from '../../lambdas/ledger/stored-journal';
import { TrialBalance } from '../../lambdas/ledger/trial-balance';
import { parseBalance } from '../../lambdas/money/amount';
import { SandboxControls } from '../../lambdas/partners/sandbox/controls';
import { statusOf } from '../../lambdas/saga/record';
import { getAccount } from '../../lambdas/accounts/accounts';
import { treasuryOf } from '../../lambdas/transfer/holds';
import type { Service } from '../../lambdas/transfer/service';
import { listFloats } from '../../lambdas/treasury/cover';
import type { DynamoSend, EmulatedDynamo } from '../../lib/testing/faults/dynamo';
import { fundFloats } from '../floats';
import { createTables, InProcess, TENANT } from './in-process';
import { Conflicts } from './metering/conflicts';

export interface Crowd {
  readonly accounts: number;
  /** How many transfers each account sends at the same moment. */
  readonly sends: number;
  /** How many of them it can pay for. */
  readonly funded: number;
}

export interface Contention {
  readonly transactions: number;
  readonly conflictRate: number;
  readonly crowdedOut: number;
  readonly seconds: number;
  /** Each way in which the endings or the books are not as they must be. */
  readonly wrongs: readonly string[];
}

export const MANY_SENDERS: Crowd = { accounts: 200, sends: 1, funded: 1 };
export const ONE_ACCOUNT: Crowd = { accounts: 1, sends: 200, funded: 150 };

/** Starts all of a crowd's transfers at once, on tables of their own, and checks how they end. */
export async function measureContention(
  dynamo: EmulatedDynamo,
  upstream: DynamoSend,
  crowd: Crowd,
  controls?: Controls,
): Promise<Contention> {
  const tables = await createTables(dynamo);
  const conflicts = new Conflicts(upstream);
  const calm = new InProcess(tables, upstream, undefined, controls);
  const crowded = new InProcess(tables, conflicts.send, undefined, controls);
  await fundFloats(treasuryOf(calm.service), calm.service.ledger);
  const accounts = await Promise.all(
    Array.from({ length: crowd.accounts }, () => calm.fundedAccount(crowd.funded)),
  );

  const startedAt = performance.now();
  const senders = accounts.flatMap((account) => Array<string>(crowd.sends).fill(account));
  const ids = await Promise.all(
    senders.map(async (account) => crowded.finish(await crowded.accept(account))),
  );
  const seconds = (performance.now() - startedAt) / 1000;

  const journals = (await dynamo.scan(tables.journals)) as unknown as StoredJournal[];
  const wrongs = [
    ...(await wrongEndings(calm.service, ids, crowd.accounts * crowd.funded)),
    ...(await wrongBooks(calm.service, accounts, journals)),
  ];
  const { transactions, cancelled } = conflicts;
  return {
    transactions,
    conflictRate: cancelled / transactions,
    crowdedOut: crowded.crowdedOut,
    seconds,
    wrongs,
  };
}

async function wrongEndings(
  { sagas, adapters, store }: Service,
  ids: string[],
  funded: number,
): Promise<string[]> {
  const partners = new SandboxControls(adapters, store.clock);
  const endings: string[] = [];
  for (const id of ids) {
    const [{ record }, { payoutsPaid }] = await Promise.all([sagas.get(id), partners.counts(id)]);
    endings.push(`${statusOf(record)}, ${record.failure?.code ?? 'no failure'}, ${payoutsPaid} paid`);
  }
  const expected: Record<string, number> = {
    'completed, no failure, 1 paid': funded,
    'rejected, insufficient_funds, 0 paid': ids.length - funded,
  };
  return [...new Set(endings)].flatMap((ending) => {
    const count = endings.filter((each) => each === ending).length;
    return count === expected[ending] ? [] : [`${count} transfers are ${ending}`];
  });
}

async function wrongBooks(
  service: Service,
  accounts: string[],
  journals: StoredJournal[],
): Promise<string[]> {
  const wrongs: string[] = [];
  for (const id of accounts) {
    const { balance } = await getAccount(service, TENANT, id);
    if (balance.amount !== '0.00') wrongs.push(`${id} is left with ${balance.amount}`);
  }
  for (const { account, held } of await listFloats(treasuryOf(service))) {
    if (parseBalance(held.amount, held.currency) !== 0n) wrongs.push(`${account} still holds ${held.amount}`);
  }
  const entries = journals.flatMap((journal) => fromJson(toJson(journal)).entries);
  const lines = await new TrialBalance(service.store, service.state).asOf();
  const totals = new Map(
    lines.map(({ account, balance, currency }) => [account, parseBalance(balance, currency)]),
  );
  const folded = netBy(entries, ({ account }) => totalledAs(account));
  return isDeepStrictEqual(totals, folded) ? wrongs : [...wrongs, 'the totals differ from the journals'];
}
