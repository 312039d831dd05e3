import type { Seal } from '../../ledger/seals/seal';
import type { Figures } from '../closes';
import type { ProfitReport } from '../reports/profit';
import { csv } from './piece';

export function sealsCsv(seals: readonly Seal[]): string {
  return csv(
    'day journals hash',
    seals.map(({ day, journals, hash }) => [day, journals, hash]),
  );
}

export function trialBalanceCsv({ trialBalance }: Figures): string {
  return csv(
    'account currency debit credit',
    trialBalance.map(({ account, currency, balance }) =>
      balance.startsWith('-') ? [account, currency, '', balance.slice(1)] : [account, currency, balance, ''],
    ),
  );
}

export function reconciliationsCsv({ reconciliations }: Figures): string {
  return csv(
    'account as_of status currency ledger in_transit left_over outside items gaps sources',
    reconciliations.map((each) => [
      each.account,
      each.asOf,
      each.status,
      each.ledger.currency,
      each.ledger.amount,
      each.inTransit.amount,
      each.leftOver.amount,
      each.outside.amount,
      each.itemCount,
      each.gaps.length,
      each.sources.map(({ name }) => name).join(' '),
    ]),
  );
}

export function reconcilingItemsCsv({ reconciliations }: Figures): string {
  return csv(
    'account kind currency amount transfer journal case',
    reconciliations.flatMap(({ account, items }) =>
      items.map(({ kind, amount: { amount, currency }, transferId, journalId, caseId }) => [
        account,
        kind,
        currency,
        amount,
        transferId,
        journalId,
        caseId,
      ]),
    ),
  );
}

export function safeguardingCsv({ safeguarding }: Figures): string {
  return csv(
    'currency owed held surplus',
    safeguarding.currencies.map(({ currency, owed, held, surplus }) => [
      currency,
      owed.total.amount,
      held.total.amount,
      surplus.amount,
    ]),
  );
}

export function profitCsv({ corridors, total }: ProfitReport): string {
  return csv(
    'corridor figure account currency amount',
    [...corridors, { corridor: 'total', ...total }].flatMap(({ corridor, volume, lines, net }) => [
      ...volume.map(({ currency, amount }) => [corridor, 'volume', '', currency, amount]),
      ...lines.map(({ kind, account, currency, amount }) => [corridor, kind, account, currency, amount]),
      ...net.map(({ currency, amount }) => [corridor, 'net', '', currency, amount]),
    ]),
  );
}
