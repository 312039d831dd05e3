import { chart, currencyOf, customerOf, totalledAs } from '../../lambdas/ledger/chart';
import { netBy } from '../../lambdas/ledger/journal';
import { fromJson, type JournalJson } from '../../lambdas/ledger/stored-journal';
import type { TrialBalanceLine } from '../../lambdas/ledger/trial-balance';
import { formatAmount, parseBalance } from '../../lambdas/money/amount';
import { type SagaRecord, stepOf } from '../../lambdas/saga/record';
import { isoTime } from '../../lambdas/time/dates';
import type { Outline, StateContents } from './contents';

/** The journal that each step commits with its outcome. */
const JOURNAL_OF_STEP = { reserve: 'reserve', swap: 'swap', settle: 'settle', complete: 'payout' };

// Longer than a transaction takes to reach all its items.
const QUIET_MS = 4_000;

/** The restored journals, folded. A restore takes no notice of transactions, so it may hold half of one. */
export class RestoredJournals {
  readonly ids = new Set<string>();
  private readonly transferIds = new Set<string>();
  private readonly nets = new Map<string, bigint>();
  private readonly times: number[] = [];

  add(journal: JournalJson): void {
    this.ids.add(journal.id);
    if (journal.transferId) this.transferIds.add(journal.transferId);
    this.times.push(Date.parse(journal.postedAt));
    for (const [account, net] of netBy(fromJson(journal).entries, (entry) => entry.account))
      this.nets.set(account, (this.nets.get(account) ?? 0n) + net);
  }

  /** Each way in which the restored State table disagrees with them. */
  splitsWith(state: StateContents, totals: readonly TrialBalanceLine[]): string[] {
    const { records, outlines, requests } = state;
    const claimed = [...requests.values()].flatMap(({ resultId, isLost }) =>
      !isLost && String(resultId).match(/^tr_[0-9a-f]+$/) ? [String(resultId)] : [],
    );
    const named = new Set([...records.keys(), ...outlines.keys(), ...this.transferIds, ...claimed]);
    return [
      ...[...named].flatMap((id) =>
        records.has(id) && outlines.has(id) ? [] : [`${id} lacks its record or its terms.`],
      ),
      ...[...records.values()].flatMap((record) => this.stepSplits(record, outlines.get(record.id))),
      ...this.balanceSplits(state),
      ...this.totalSplits(totals),
    ];
  }

  /** The latest time in the restored past at which no journal was being posted. */
  quietTime(): string | undefined {
    const times = this.times.toSorted((a, b) => b - a);
    const at = times.findIndex((time, index) => time - (times[index + 1] ?? time) >= QUIET_MS);
    return at < 0 ? undefined : `${isoTime((times[at] ?? 0) - QUIET_MS / 2).slice(0, 19)}Z`;
  }

  private stepSplits(record: SagaRecord, terms?: Outline): string[] {
    return Object.entries(JOURNAL_OF_STEP).flatMap(([step, name]) => {
      const { outcome, undo } = stepOf(record, step);
      const id = `${record.id}:${name}`;
      // A settlement that concludes after its write-off is booked outside its step.
      if (undo === 'written_off') return [];
      // In one currency, Swap only takes holds.
      if (step === 'swap' && !terms?.exchange && !terms?.internalExchange) return [];
      const expected = {
        [id]: outcome === 'done',
        ...(step !== 'complete' && { [`${id}:undo`]: undo === 'undone' }),
      };
      return Object.entries(expected)
        .filter(([journal, isExpected]) => this.ids.has(journal) !== isExpected)
        .map(([journal, isExpected]) =>
          isExpected
            ? `The journal ${journal} is missing.`
            : `The journal ${journal} is ahead of its transfer's record.`,
        );
    });
  }

  private balanceSplits({ balances }: StateContents): string[] {
    const owed = new Map(
      [...balances].map(([id, { currency, balanceMinor }]) => [
        chart.customer(id, currency),
        -BigInt(balanceMinor),
      ]),
    );
    return differences(owed, new Map([...this.nets].filter(([account]) => customerOf(account))));
  }

  private totalSplits(totals: readonly TrialBalanceLine[]): string[] {
    const stored = new Map(
      totals.map(({ account, balance, currency }) => [account, parseBalance(balance, currency)]),
    );
    const folded = new Map<string, bigint>();
    for (const [account, net] of this.nets)
      folded.set(totalledAs(account), (folded.get(totalledAs(account)) ?? 0n) + net);
    return differences(stored, folded);
  }
}

function differences(stored: ReadonlyMap<string, bigint>, folded: ReadonlyMap<string, bigint>): string[] {
  return [...new Set([...stored.keys(), ...folded.keys()])].flatMap((account) => {
    const difference = (stored.get(account) ?? 0n) - (folded.get(account) ?? 0n);
    const size = formatAmount(difference < 0n ? -difference : difference, currencyOf(account));
    return difference === 0n ? [] : [`${account} differs from its journals by ${size}.`];
  });
}
