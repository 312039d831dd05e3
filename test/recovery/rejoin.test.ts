import { withPinnedSteps } from '../../lambdas/saga/pinned-steps';
import { type SagaRecord, stepOf } from '../../lambdas/saga/record';
import {
  isUnresolved,
  laterStepsAreClear,
  resumingStep,
  unwinding,
  withOutcome,
} from '../../lambdas/saga/rules';
import { transferSaga } from '../../lambdas/transfer/steps';
import { type Hindsight, rejoined } from '../../lib/recovery/rejoin';
import { resolveConfig } from '../../lib/constructs/config';

const saga = transferSaga(resolveConfig({}));
const terms = { rail: 'rail', settlement: 'chain', exchange: {} } as Hindsight['terms'];
const CANCELLED = { code: 'cancelled', step: 'screen', at: 2 };

const inReview: SagaRecord = {
  ...{ id: 'tr_1', version: 2, epoch: 1, direction: 'forward', sweeps: 0, createdAt: 0, updatedAt: 1 },
  ...{ leaseUntil: 900, parked: true },
  steps: { screen: { startedAt: 1, wait: { name: 'run:review', until: 5 } } },
  cases: [{ id: 'case_1', role: 'review', reason: 'screening_review', step: 'screen' }],
};
const rejoin = (hindsight: Partial<Hindsight>) =>
  rejoined(inReview, { terms, partners: [], ...hindsight }, 10);
const unresolved = (record: SagaRecord) =>
  ['settle', 'payout'].filter((step) => isUnresolved(stepOf(record, step)));

test.each<[string, Partial<Hindsight>, string[]]>([
  ['an adapter has a record of it', { partners: ['chain'], later: inReview }, ['settle']],
  [
    'only the former record shows a send',
    { later: { ...inReview, steps: { payout: { intents: 1 } } } },
    ['payout'],
  ],
  ['the former record is lost', {}, ['settle', 'payout']],
  ['it is lost, and the corridor settles nothing', { terms: { rail: 'rail' } }, ['payout']],
  ['both show that nothing was sent', { later: inReview }, []],
])('when %s, a partner must be asked before any refund', (_, hindsight, steps) => {
  const record = rejoin(hindsight);

  expect(unresolved(record)).toEqual(steps);
  expect(laterStepsAreClear(saga, record, 'reserve')).toBe(steps.length === 0);
});

test('a review is passed only on evidence of a send, and otherwise gets a new deadline', () => {
  expect(rejoin({ partners: ['rail'] })).toMatchObject({ cases: [], steps: { screen: { outcome: 'done' } } });
  expect([rejoin({}).cases, rejoin({}).steps.screen]).toEqual([inReview.cases, { startedAt: 1 }]);
});

test('a cancel resumes at the recall, and if the rail has paid, the sender is still debited', () => {
  const cancelled = unwinding(rejoin({ partners: ['rail'] }), CANCELLED);
  const payout = saga.steps.find(({ name }) => name === 'payout')!;
  const paid = withPinnedSteps(saga, withOutcome(saga, cancelled, payout, { outcome: 'done' }, 11));

  expect([resumingStep(saga, cancelled), resumingStep(saga, paid)]).toEqual(['payout', 'reserve']);
});

test('one that was turned back in the gap is turned back again, unless it was paid and then returned', () => {
  const after = (code: string) => rejoin({ later: unwinding(inReview, { ...CANCELLED, code }) }).direction;

  expect([after('cancelled'), after('returned')]).toEqual(['unwinding', 'forward']);
});
