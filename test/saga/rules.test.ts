import fc from 'fast-check';
import type { SagaDefinition, StepDefinition } from '../../lambdas/saga/definition';
import { withPinnedSteps } from '../../lambdas/saga/pinned-steps';
import { type SagaRecord, stepOf } from '../../lambdas/saga/record';
import * as rules from '../../lambdas/saga/rules';

// Sagas of any shape take moves in any order, as late and duplicate Lambdas would make them. The rules alone
// decide which moves are allowed, and a model beside the record keeps what really stands.

const SEEDED = { seed: 1987, numRuns: 600 };

// A step may have been added after the record was made, and so must take no part.
const sagas = fc
  .tuple(fc.array(fc.constantFrom('check', 'compensatable'), { maxLength: 4 }), fc.nat(2), fc.nat(8))
  .map(([before, after, added]): SagaDefinition => {
    const kinds = [...before, 'pivot', ...Array(after).fill('retriable')];
    const compensation = { audience: 'anyone' };
    return {
      name: 'sample',
      steps: kinds.map((kind, index) => ({
        name: `step_${index}`,
        kind,
        compensation,
        since: index === added && kind !== 'pivot' ? 2 : 1,
      })),
    };
  });

// Weighted towards going on, so that many runs get as far as the pivot.
const KINDS = [
  'send',
  'send',
  'send',
  'done',
  'done',
  'done',
  'done',
  'refuse',
  'cancel',
  'undo',
  'undo',
  'end',
  'return',
] as const;
const moves = fc.array(fc.tuple(fc.constantFrom(...KINDS), fc.option(fc.nat(6), { freq: 2 })), {
  minLength: 20,
  maxLength: 80,
  size: 'max',
});

const NEW_RECORD: SagaRecord = {
  id: 'saga_1',
  version: 1,
  epoch: 1,
  direction: 'forward',
  steps: {},
  cases: [
    { id: 'case_1', role: 'review', reason: 'review', step: 'step_0' },
    { id: 'case_2', role: 'aside', reason: 'debt', step: 'step_0' },
  ],
  leaseUntil: 0,
  sweeps: 0,
  createdAt: 0,
  updatedAt: 0,
};

interface Transition {
  saga: SagaDefinition;
  kind: (typeof KINDS)[number];
  step: StepDefinition;
  before: SagaRecord;
  after: SagaRecord;
  /** The steps that took effect and were not undone, oldest first, before the move and after it. */
  stood: string[];
  stands: string[];
}

function move(
  saga: SagaDefinition,
  record: SagaRecord,
  kind: Transition['kind'],
  step: StepDefinition,
  now: number,
) {
  const stored = stepOf(record, step.name);
  if (record.ending)
    return kind === 'return' && record.ending === 'completed' && rules.returned(saga, record, now);
  const turnedBack = rules.unwinding(record, { code: kind, step: step.name, at: now });
  const answer = (outcome: 'done' | 'refused') =>
    stored.intents &&
    rules.acceptsOutcome(step, stored, outcome) &&
    rules.withOutcome(saga, record, step, { outcome }, now);

  switch (kind) {
    case 'send': {
      const isReached = saga.steps
        .slice(0, saga.steps.indexOf(step))
        .every(({ name }) => stepOf(record, name).outcome);
      return isReached && rules.mayStart(record, step.name) && rules.withIntent(record, step.name, now);
    }
    case 'done':
      return answer('done');
    case 'refuse':
      return step.kind !== 'retriable' && answer('refused');
    case 'cancel':
      return !rules.isPastPivot(saga, record) && turnedBack;
    case 'undo': {
      const hasUndo = step.kind === 'compensatable' || (step.kind === 'pivot' && !rules.isInEffect(stored));
      const isDue =
        !stored.undo && !rules.isUnresolved(stored) && rules.laterStepsAreClear(saga, record, step.name);
      return (
        hasUndo &&
        isDue &&
        rules.withUndo(turnedBack, step.name, rules.isInEffect(stored) ? 'undone' : 'voided', now)
      );
    }
    case 'end':
      return (
        record.direction === 'unwinding' &&
        rules.laterStepsAreClear(saga, record) &&
        rules.ended(record, rules.endingAfterUnwinding(record))
      );
    case 'return':
      return false;
  }
}

function play(saga: SagaDefinition, planned: [Transition['kind'], number | null][]): Transition[] {
  const transitions: Transition[] = [];
  let [before, stood] = [withPinnedSteps(saga, NEW_RECORD), [] as string[]];
  for (const [now, [kind, index]] of planned.entries()) {
    const due =
      before.direction === 'forward'
        ? rules.currentStep(saga, before)
        : rules.nextStepToUndo(saga, before)?.name;
    const step =
      (index === null && saga.steps.find(({ name }) => name === due)) ||
      saga.steps[(index ?? 0) % saga.steps.length]!;
    const after = move(saga, before, kind, step, now);
    if (!after) continue;
    let stands = stood;
    if (kind === 'done' && step.kind !== 'check') stands = [...stood, step.name];
    if (kind === 'undo') stands = stood.filter((name) => name !== step.name);
    if (kind === 'return') stands = stood.slice(0, stood.indexOf(pivotOf(saga)));
    transitions.push({ saga, kind, step, before, after, stood, stands });
    [before, stood] = [after, stands];
  }
  return transitions;
}

const pivotOf = ({ steps }: SagaDefinition) => steps.find(({ kind }) => kind === 'pivot')!.name;
const withEffects = ({ steps }: SagaDefinition) =>
  steps.filter(({ kind, since }) => kind !== 'check' && since === 1).map(({ name }) => name);

/** A property of each move that `applies`. It fails if too few did, since it would then show nothing. */
function always(title: string, applies: (each: Transition) => unknown, check: (each: Transition) => void) {
  test(title, () => {
    let count = 0;
    const property = fc.property(sagas, moves, (saga, planned) => {
      for (const transition of play(saga, planned).filter(applies)) {
        check(transition);
        count++;
      }
    });
    fc.assert(property, SEEDED);
    expect(count).toBeGreaterThanOrEqual(5);
  });
}

always(
  'a saga completes only with every step standing, once each and in order',
  ({ after }) => after.ending === 'completed',
  ({ saga, stands }) => expect(stands).toEqual(withEffects(saga)),
);

always(
  'a saga ends otherwise only with nothing standing and no send unanswered',
  ({ kind }) => kind === 'end',
  ({ saga, after, stands }) => {
    const unanswered = withEffects(saga).filter(
      (name) => stepOf(after, name).intents && !stepOf(after, name).outcome,
    );
    expect([stands, unanswered]).toEqual([[], []]);
  },
);

always(
  'an ending says whether anything was returned or undone',
  ({ kind }) => kind === 'end',
  ({ saga, after }) => {
    const done = withEffects(saga).filter((name) => stepOf(after, name).outcome === 'done');
    expect(after.ending).toBe(
      done.includes(pivotOf(saga)) ? 'returned' : done.length > 0 ? 'compensated' : 'rejected',
    );
  },
);

always(
  'an ending closes the cases that held the saga up, and no other',
  ({ after }) => after.ending,
  ({ after }) => expect(after.cases.map(({ role }) => role)).toEqual(['aside']),
);

always(
  'only the newest effect is undone, and never under a pivot that stands',
  ({ kind, stood, step }) => kind === 'undo' && stood.includes(step.name),
  ({ saga, before, step, stood }) => {
    expect(stood.at(-1)).toBe(step.name);
    expect(rules.nextStepToUndo(saga, before)).toBe(step);
  },
);

always(
  'nothing is sent once the saga has turned back, nor for a step that has its answer',
  ({ kind }) => kind === 'send',
  ({ before, step }) => {
    const { outcome, undo } = stepOf(before, step.name);
    expect([before.direction, outcome, undo]).toEqual(['forward', undefined, undefined]);
  },
);

always(
  'only a pivot that is done turns a saga forward, and by then nothing was undone',
  ({ before, after }) => before.direction === 'unwinding' && after.direction === 'forward',
  ({ saga, kind, step, stands }) => {
    expect([kind, step.kind]).toEqual(['done', 'pivot']);
    expect(stands).toEqual(withEffects(saga).slice(0, stands.length));
  },
);

always(
  'a saga whose pivot stands goes forward',
  ({ saga, stands }) => stands.includes(pivotOf(saga)),
  ({ after }) => expect(after.direction).toBe('forward'),
);

always(
  'an outcome is replaced only when a refused pivot turns out done before it is closed',
  ({ kind, before, step }) => (kind === 'done' || kind === 'refuse') && stepOf(before, step.name).outcome,
  ({ kind, before, step }) => {
    const { outcome, undo } = stepOf(before, step.name);
    expect([step.kind, outcome, undo, kind]).toEqual(['pivot', 'refused', undefined, 'done']);
  },
);

always(
  'the first cause of an unwinding is the one that is kept',
  ({ before }) => before.direction === 'unwinding',
  ({ before, after }) => expect(after.failure).toEqual(before.failure),
);

always(
  'a return reopens the saga and turns it back',
  ({ kind }) => kind === 'return',
  ({ saga, after, stands }) => {
    expect([after.ending, after.direction]).toEqual([undefined, 'unwinding']);
    expect(rules.nextStepToUndo(saga, after)?.name).toBe(stands.at(-1));
  },
);

test('the quiet period runs from the last send, and a bare refusal is final only after a single send', () => {
  const times = fc
    .array(fc.nat(100_000), { minLength: 1, maxLength: 4 })
    .map((sent) => sent.sort((a, b) => a - b));
  const property = fc.property(times, fc.nat(60), (sent, quietSeconds) => {
    const step = stepOf(
      sent.reduce((record, at) => rules.withIntent(record, 'pay', at), NEW_RECORD),
      'pay',
    );
    const end = sent.at(-1)! + quietSeconds * 1000;

    expect([end, end + 1].map((at) => rules.isQuiet(step, quietSeconds, at))).toEqual([false, true]);
    expect([rules.refusalIsFinal(step), rules.refusalIsFinal(step, true)]).toEqual([sent.length === 1, true]);
  });
  fc.assert(property, SEEDED);
});
