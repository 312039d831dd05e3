import { chart } from '../../../ledger/chart';
import type { Journal } from '../../../ledger/journal';
import { formatMoney } from '../../../money/amount';
import { stepOf } from '../../../saga/record';
import { isInEffect, isUnresolved, nextStepToUndo, withUndo } from '../../../saga/rules';
import { debtDecisions, type Decisions } from '../../decisions';
import { reversal, type TransferDeps } from '../../deps';
import { settledAmount, writeOffJournal } from '../../journals';
import type { Transfer } from '../../terms';
import type { StepCases } from '../step';

export const settleCases = {
  reasons: {
    settle_unknown: {
      advice:
        'The settlement was sent and has no final answer. Retry once the settlement partner answers again.',
    },
    recovery_open: {
      advice:
        'The sender does not wait for this: the settlement partner holds the USDC, and is to pay it back.',
    },
  },
  subject: (terms) =>
    terms.exchange
      ? { partner: terms.settlement ?? null, amount: formatMoney(settledAmount(terms)) }
      : { partner: null, amount: terms.send },
  decisions(deps, transfer, { role, reason }) {
    if (role === 'stuck') return stuckSettlementActions(deps, transfer);
    return reason === 'recovery_open' ? recoveryActions(transfer) : undefined;
  },
} satisfies StepCases;

export type SettleCaseReason = keyof typeof settleCases.reasons;

function stuckSettlementActions(deps: TransferDeps, transfer: Transfer): Decisions {
  const { record, terms } = transfer;
  if (record.direction !== 'unwinding' || nextStepToUndo(deps.sagas.definition, record)?.name !== 'settle')
    return {};
  const settle = stepOf(record, 'settle');
  if (!isInEffect(settle) && !isUnresolved(settle)) return {};
  const [amount, now] = [settledAmount(terms), deps.sagas.now()];
  // A settlement whose fate is unknown was never booked, so it has no journal to mirror.
  const mirror = async (actor: string): Promise<Journal[]> =>
    isInEffect(settle) ? [await reversal(deps, transfer, 'settle', actor)] : [];
  return {
    ...(isInEffect(settle) && {
      confirm_recovered: {
        record: withUndo(record, 'settle', 'undone', now),
        effect: 'Books the settlement as paid back.',
        risk: 'The partner is not asked. If the money has not arrived, the chain float is overstated.',
        journals: mirror,
      },
    }),
    write_off: {
      record: withUndo(record, 'settle', 'written_off', now),
      effect: 'Books the settlement as our loss, and refunds the sender.',
      risk: 'The settlement partner is no longer asked for the money.',
      journals: async (actor) => [
        ...(await mirror(actor)),
        writeOffJournal(transfer, actor, { step: 'settle', from: chart.chainFloat(amount.currency), amount }),
      ],
    },
  };
}

function recoveryActions(transfer: Transfer): Decisions {
  const amount = settledAmount(transfer.terms);
  const receivable = chart.settlementReceivable(amount.currency);
  return debtDecisions(transfer, {
    step: 'settle',
    amount,
    receivable,
    float: chart.chainFloat(amount.currency),
  });
}
