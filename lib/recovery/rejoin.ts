import { type SagaRecord, stepOf, type StepRecord, withStep } from '../../lambdas/saga/record';
import { unwinding } from '../../lambdas/saga/rules';
import type { Outline } from './contents';

/** What is known of an unfinished transfer beyond its restored record. */
export interface Hindsight {
  readonly terms: Pick<Outline, 'rail' | 'settlement' | 'exchange'>;
  /** The partners whose adapters have a record of it. */
  readonly partners: readonly string[];
  /** Its record in the former table, unless that is lost. */
  readonly later?: SagaRecord;
}

// An execution's name holds the epoch, and Standard refuses a name that was used in the gap.
const EPOCHS_SKIPPED = 1_000;
const BEFORE_PAYOUT = ['screen', 'reserve', 'swap', 'settle'];

/**
 * The record with which a transfer can safely go on. It takes no outcome from the former table. It only stores an
 * intent for each send that may have been made, so the saga asks that partner before it pays or refunds.
 */
export function rejoined(record: SagaRecord, hindsight: Hindsight, now: number): SagaRecord {
  const next = record.direction === 'forward' ? withGap(record, hindsight, now) : record;
  // The time for which the stack was held must not count against a deadline.
  const steps = Object.entries(next.steps).map(([name, { wait, ...step }]): [string, StepRecord] => [
    name,
    step,
  ]);
  return {
    ...next,
    steps: Object.fromEntries(steps),
    epoch: record.epoch + EPOCHS_SKIPPED,
    sweeps: 0,
    parked: undefined,
    leaseUntil: now,
  };
}

function withGap(record: SagaRecord, { terms, partners, later }: Hindsight, now: number): SagaRecord {
  const sends = Object.entries({ ...(terms.exchange && { settle: terms.settlement }), payout: terms.rail });
  const known = sends.filter(
    ([step, partner = '']) => partners.includes(partner) || (later && stepOf(later, step).intents),
  );
  // An adapter of a team's own may keep no records, so only the former record can show that nothing was sent.
  const possible = (later ? known : sends).filter(([step]) => !stepOf(record, step).outcome);
  let next = record;
  for (const [step] of possible) {
    // Counted as more than one send, so that only a refusal that is bound to the key is final.
    next = withStep(next, step, { intents: (stepOf(next, step).intents ?? 1) + 1, intentAt: now });
  }
  // A step with no entry, before one that has an outcome, would count as skipped.
  if (possible.length > 0) next = BEFORE_PAYOUT.reduce((marked, step) => withStep(marked, step, {}), next);
  if (known.length > 0 && !stepOf(next, 'screen').outcome) {
    const cases = next.cases.filter(({ role }) => role !== 'review');
    next = withStep({ ...next, cases }, 'screen', { outcome: 'done', outcomeAt: now });
  }
  // Its sender was told that it would not be paid. A return, though, is booked again from its statement.
  const failure = later?.direction === 'unwinding' && later.failure?.code !== 'returned' && later.failure;
  if (!failure || stepOf(next, 'payout').outcome) return next;
  // A settlement spends the holds that Swap takes, so it can be booked only on the way forward.
  const hasSettledEarly = known.some(([step]) => step === 'settle') && !stepOf(next, 'swap').outcome;
  return hasSettledEarly
    ? withStep(next, 'payout', { outcome: 'refused', code: failure.code })
    : unwinding(next, failure);
}
