import { describeMoney } from '../../lambdas/money/amount';
import type { Reconciliation } from '../client';
import { count, moment, table } from '../output/text';

export const STATUS_WORDS = {
  reconciled: 'reconciled',
  open_entries: 'entries to book',
  mismatch: 'MISMATCH',
};

const ITEMS_SHOWN = 10;
const ITEM_WORDS = {
  not_yet_booked: 'not yet booked',
  not_yet_shown: 'unlinked journal',
  settlement_due: 'settlements not yet delivered',
  open_entry: 'unlinked entry',
};

/** A reconciliation as a controller writes one: from the ledger's balance, by each item, to the outside one. */
export function reconciliationLines(found: Reconciliation, itemsShown = ITEMS_SHOWN): string[] {
  const { account, asOf, status, ledger, items, itemCount, inTransit, leftOver, sources, gaps } = found;
  const shown = items.slice(0, itemsShown);
  const rows = [
    ['Ledger', describeMoney(ledger)],
    [`In transit: ${count(itemCount, 'item')}`, describeMoney(inTransit)],
    ...shown.map(({ kind, amount, entryId, journalId, transferId, caseId, ageDays }) => {
      const age = ageDays === undefined ? undefined : `${count(ageDays, 'day')} old`;
      const words = [ITEM_WORDS[kind], entryId ?? journalId ?? transferId ?? caseId, age];
      return [`  ${words.filter(Boolean).join(', ')}`, describeMoney(amount)];
    }),
    ...(itemCount > shown.length ? [[`  and ${itemCount - shown.length} smaller`, '']] : []),
    ['Left over', describeMoney(leftOver)],
    ...sources.map(({ name, balance }) => [`In ${name}`, describeMoney(balance)]),
  ];
  return [
    ...table([`${account} at ${moment(asOf)}`, STATUS_WORDS[status]], rows, [STATUS_WORDS[status]]),
    ...gaps.map(
      ({ after, afterDay, before, beforeDay }) =>
        `A statement is missing between ${after} (${afterDay}) and ${before} (${beforeDay}).`,
    ),
  ];
}
