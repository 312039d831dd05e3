import { chart } from '../../../lambdas/ledger/chart';
import { netBy } from '../../../lambdas/ledger/journal';
import { fromJson } from '../../../lambdas/ledger/stored-journal';
import { formatAmount, parseBalance } from '../../../lambdas/money/amount';
import { addDays } from '../../../lambdas/time/dates';
import type { Counterpost, TrialBalance } from '../../client';

/** A transfer's share of an in-transit account, or that of a manual journal to one. */
export interface InFlight {
  readonly source: string;
  readonly since: string;
  readonly amount: string;
  readonly currency: string;
}

interface Share {
  /** Known once its first journal has been read. Until then the sums are only a part. */
  since?: string;
  readonly nets: Map<string, bigint>;
}

const MAX_DAYS_AT_ONCE = 8;

/**
 * Who had money in transit at the end of `lastDay`. It comes from the journals and not from the transfers' present
 * state, so it is the same whenever it is asked. It reads back only until the balances are explained.
 */
export async function inFlightAt(
  client: Counterpost,
  balances: TrialBalance['accounts'],
  { firstDay, lastDay }: { readonly firstDay: string; readonly lastDay: string },
): Promise<InFlight[]> {
  const unexplained = new Map(
    balances
      .filter(({ account, currency }) => account === chart.inTransit(currency))
      .map(({ currency, balance }) => [currency, parseBalance(balance, currency)]),
  );
  const shares = new Map<string, Share>();
  const found: InFlight[] = [];
  let [to, days] = [lastDay, 1];
  while (to >= firstDay && [...unexplained.values()].some((net) => net !== 0n)) {
    await addShares(client, shares, { from: addDays(to, 1 - days), to });
    for (const [source, { since, nets }] of shares) {
      if (!since) continue;
      shares.delete(source);
      for (const [currency, net] of [...nets].filter(([, net]) => net !== 0n)) {
        unexplained.set(currency, (unexplained.get(currency) ?? 0n) - net);
        found.push({ source, since, currency, amount: formatAmount(-net, currency) });
      }
    }
    [to, days] = [addDays(to, -days), Math.min(days * 2, MAX_DAYS_AT_ONCE)];
  }
  const rank = ({ since, source, currency }: InFlight): string => `${since} ${source} ${currency}`;
  return found.sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

async function addShares(
  client: Counterpost,
  shares: Map<string, Share>,
  days: { from: string; to: string },
): Promise<void> {
  for await (const journal of client.ledger.journals(days)) {
    const { id, transferId, postedAt } = journal;
    const entries = fromJson(journal).entries.filter(
      (entry) => entry.account === chart.inTransit(entry.currency),
    );
    if (entries.length === 0) continue;
    const share = shares.get(transferId ?? id) ?? { nets: new Map<string, bigint>() };
    shares.set(transferId ?? id, share);
    if (!transferId || id === `${transferId}:reserve`) share.since = postedAt;
    for (const [currency, net] of netBy(entries, (entry) => entry.currency))
      share.nets.set(currency, (share.nets.get(currency) ?? 0n) + net);
  }
}
