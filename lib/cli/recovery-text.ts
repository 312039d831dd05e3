import { customerOf } from '../../lambdas/ledger/chart';
import type { JournalJson } from '../../lambdas/ledger/stored-journal';
import { table } from '../output/text';
import type { Gap, GapTransfer } from '../recovery/gap';
import type { TableKind } from '../recovery/tables';

const WITHOUT: Record<TableKind, string> = {
  state: "Clients' retries cannot be recognized. Revoke their keys until each has checked its own records.",
  journals: 'Deposits and withdrawals in the gap are not listed. Take them from the bank statements.',
  partners: 'What was sent after the time of the restored Partners table is not listed.',
};

export function gapLines(gap: Gap): string[] {
  const section = (title: string, rows: readonly unknown[], lines: readonly string[]): string[] =>
    rows.length === 0 ? [`${title}: none.`] : ['', `${title}:`, ...lines.map((line) => `  ${line}`), ''];
  const transfers = (title: string, rows: readonly GapTransfer[]): string[] =>
    section(title, rows, transferLines(rows));
  const actions = gap.actions.map(({ at, actor, action, object }) => [at, actor, action, object].map(String));
  const lines = [
    ...gap.unread.map((kind) => `The former ${kind} table is gone. ${WITHOUT[kind]}`),
    ...section('Split by the restore', gap.splits, gap.splits),
    ...transfers('Unfinished transfers, which go on by themselves', gap.unfinished),
    ...transfers('Transfers wholly inside the gap, to book by hand', gap.lost),
    ...transfers('Ended transfers that changed in the gap', gap.changed),
    ...section('Other journals, to book again', gap.journals, journalLines(gap.journals)),
    ...section('Accounts opened in the gap', gap.accountIds, gap.accountIds),
    ...section('Batches to stop', gap.batchIds, gap.batchIds),
    ...section("Operators' actions, to do again", actions, table(['At', 'By', 'Action', 'On'], actions)),
  ];
  return lines.filter((line, at) => line !== '' || (at > 0 && lines[at - 1] !== ''));
}

function transferLines(transfers: readonly GapTransfer[]): string[] {
  return table(
    ['Transfer', 'Restored as', 'Later', 'Account', 'Sends', 'May have reached'],
    transfers.map(({ id, status, laterStatus, accountId, send, partners }) => [
      id,
      status ?? '-',
      laterStatus ?? 'unknown',
      accountId ?? 'unknown',
      send ? `${send.currency} ${send.amount}` : 'unknown',
      partners.join(', ') || '-',
    ]),
  );
}

function journalLines(journals: readonly JournalJson[]): string[] {
  return table(
    ['Journal', 'Posted', 'Kind', 'Account', 'Amount'],
    journals.map(({ id, postedAt, kind, entries }) => {
      const shown = entries.find(({ account }) => customerOf(account)) ?? entries[0];
      return [id, postedAt, kind, shown?.account, `${shown?.currency} ${shown?.amount}`].map(String);
    }),
  );
}
