import { chart } from '../../../ledger/chart';
import { parseMoney } from '../../../money/amount';
import { quietSecondsOf } from '../../../saga/outcomes';
import { stepOf } from '../../../saga/record';
import { isQuiet, isUnresolved, withUndo } from '../../../saga/rules';
import { debtDecisions, type Decisions, type TransferDecision, withDecidedOutcome } from '../../decisions';
import { partnerTiming, type TransferDeps } from '../../deps';
import { writeOffJournal } from '../../journals';
import type { Transfer } from '../../terms';
import type { StepCases } from '../step';

export const payoutCases = {
  reasons: {
    payout_unknown: {
      advice:
        'The rail has not said clearly whether it paid. Retry once it answers again, or ask it and confirm what it says.',
    },
    paid_after_refund: { advice: 'The rail paid after the transfer was given up. Ask for the money back.' },
    failed_after_paid: {
      advice: 'The rail now denies a payout that it confirmed. If the money came back, record a return.',
    },
  },
  subject: ({ rail, receive }) => ({ partner: rail, amount: receive }),
  decisions(deps, transfer, { role, reason }) {
    if (role === 'stuck') return unknownPayoutActions(deps, transfer);
    return reason === 'paid_after_refund' ? latePaymentActions(transfer) : undefined;
  },
} satisfies StepCases;

export type PayoutCaseReason = keyof typeof payoutCases.reasons;

function unknownPayoutActions(deps: TransferDeps, transfer: Transfer): Decisions {
  const { record, terms } = transfer;
  const payout = stepOf(record, 'payout');
  if (!isUnresolved(payout)) return {};
  const now = deps.sagas.now();
  const quietSeconds = quietSecondsOf(deps.sagas.definition, partnerTiming(deps, terms.rail).lagSeconds);
  // Every problem except a timeout is an unclear answer from the rail, so the rail did receive the payout.
  const code = payout.problem && payout.problem !== 'timed_out' ? 'rail_refused' : 'never_arrived';
  const notPaid: TransferDecision = {
    record: withDecidedOutcome(deps, record, 'payout', { outcome: 'refused', code }),
    effect: 'Takes the payout as never made, and reverses the journals.',
    risk: 'If the rail did pay, the money has gone out twice. The rail is asked first, if it answers.',
    isContradictedBy: (answer) =>
      answer.kind === 'done' || (answer.kind === 'pending' && !answer.unacknowledged && !answer.unclear),
  };
  const writeOff: TransferDecision = {
    record: withUndo(record, 'payout', 'written_off', now),
    effect: 'Books the payout as our loss, and refunds the sender.',
    risk: 'The beneficiary may have been paid as well. This is the one action that knowingly risks both.',
    journals: (actor) => [
      writeOffJournal(transfer, actor, {
        step: 'payout',
        from: terms.floatAccount,
        amount: parseMoney(terms.receive),
      }),
    ],
    isContradictedBy: ({ kind }) => kind === 'done',
  };
  return {
    confirm_paid: {
      record: withDecidedOutcome(deps, record, 'payout', { outcome: 'done' }),
      effect: 'Takes the payout as made.',
      risk: 'If the rail did not pay, nobody has the money. The rail is asked first, if it answers.',
      isContradictedBy: ({ kind }) => kind === 'refused' || kind === 'not_found',
    },
    ...(isQuiet(payout, quietSeconds, now) && { confirm_not_paid: notPaid }),
    ...(record.direction === 'unwinding' && { write_off: writeOff }),
  };
}

function latePaymentActions(transfer: Transfer): Decisions {
  const amount = parseMoney(transfer.terms.receive);
  const receivable = chart.payoutReceivable(amount.currency);
  return debtDecisions(transfer, { step: 'payout', amount, receivable, float: transfer.terms.floatAccount });
}
