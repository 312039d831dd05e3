import { type ExecutionState, SIGNALS, type StepDefinition, stepNamed } from './definition';
import type {
  LocalAction,
  PartnerAction,
  PartnerAnswer,
  Pending,
  RetriableAction,
  Skipped,
  StepHandler,
} from './handlers';
import { recordAnswer } from './outcomes';
import { type SagaRecord, stepOf, withStep } from './record';
import { currentStep, mayStart, type Outcome, unwinding, withIntent, withOutcome } from './rules';
import type { Move, Moved, Sagas } from './sagas';
import { Signal } from './signal';
import { Turn } from './turn';
import { keepWaiting, orPending } from './waiting';

/** Runs a step, or replays its stored outcome. It returns if the saga goes on, and throws a signal if not. */
export async function runStep<Terms>(
  sagas: Sagas<Terms>,
  name: string,
  action: StepHandler<Terms>,
  state: ExecutionState,
): Promise<ExecutionState> {
  const step = stepNamed(sagas.definition, name);
  const turn = await Turn.begin(sagas, state);
  if (mayStart(turn.record, name)) {
    // An execution keeps the states that it started with, and those may lack a step that a deploy has added.
    if (currentStep(turn.definition, turn.record) !== name)
      throw new Signal(SIGNALS.superseded, 'An earlier step has not run, so the saga is left to a replay.');
    await ('run' in action ? runLocally(turn, step, action) : runAtPartner(turn, step, action));
  }
  const { outcome, undo } = stepOf(turn.record, name);
  // A saga that is unwinding passes over what is done, to reach the last step that it touched.
  const goesOn = turn.record.direction === 'forward' || sagas.definition.steps.at(-1) !== step;
  if ((outcome === 'done' || outcome === 'skipped') && !undo && goesOn) return state;
  throw new Signal(SIGNALS.refused, `The saga does not go past ${name}.`);
}

async function runLocally<Terms>(
  turn: Turn<Terms>,
  step: StepDefinition,
  action: LocalAction<Terms> | RetriableAction<Terms>,
): Promise<void> {
  const askedAt = turn.now();
  const answer = await action.run(turn.context(step.name));
  if (answer.kind === 'pending' || answer.kind === 'skipped')
    return putOffOrSkip(turn, step, answer, askedAt);
  if (answer.kind === 'failed') {
    await turn.act((record) =>
      mayStart(record, step.name)
        ? { record: withStep(record, step.name, { problem: answer.code }) }
        : undefined,
    );
    return;
  }
  const code = answer.kind === 'refused' ? answer.code : undefined;
  if (code) assertRefusable(step, code);
  const { refusal } = await commitOutcome(
    turn,
    step,
    { outcome: answer.kind, code, ref: answer.ref },
    answer.writes,
  );
  if (!refusal) return;
  assertRefusable(step, refusal);
  await commitOutcome(turn, step, { outcome: 'refused', code: refusal });
}

async function runAtPartner<Terms>(
  turn: Turn<Terms>,
  step: StepDefinition,
  action: PartnerAction<Terms>,
): Promise<void> {
  const { name } = step;
  const { intents, accepted } = stepOf(turn.record, name);
  const askedAt = turn.now();
  let answer: PartnerAnswer = { kind: 'not_found' };
  if (intents) {
    const ask = (): PartnerAnswer | Promise<PartnerAnswer> => action.status(turn.context(name));
    // Over a wait of days, passing errors would use up the retries and recall a sound payment.
    answer = await (accepted ? orPending(turn.record.id, ask) : ask());
  } else {
    const early = await action.before?.(turn.context(name));
    if (early) return putOffOrSkip(turn, step, early, askedAt);
  }
  if (answer.kind === 'not_found') {
    const intent = await turn.act((record) =>
      mayStart(record, name) ? { record: withIntent(record, name, turn.now()) } : undefined,
    );
    if (!intent.moved) return;
    answer = await action.send(turn.context(name));
  }
  if (answer.kind === 'pending') {
    return wait(turn, step, { wait: action.partner?.(turn.terms).wait, ...answer }, askedAt);
  }
  await recordAnswer(turn, step, answer);
  if (answer.kind === 'refused') {
    // A refusal that was not final leaves the step unresolved, for the recall to settle.
    const failure = { code: answer.code, step: name, at: turn.now() };
    await turn.act((record) => (mayStart(record, name) ? { record: unwinding(record, failure) } : undefined));
  }
}

async function putOffOrSkip<Terms>(
  turn: Turn<Terms>,
  step: StepDefinition,
  answer: Pending | Skipped,
  askedAt: number,
): Promise<void> {
  await (answer.kind === 'pending'
    ? wait(turn, step, answer, askedAt)
    : commitOutcome(turn, step, { outcome: 'skipped' }));
}

/** Records, under the fence, an outcome that no partner has had a part in. */
function commitOutcome<Terms>(
  turn: Turn<Terms>,
  step: StepDefinition,
  outcome: Outcome,
  writes?: Move['writes'],
): Promise<Moved<Terms>> {
  return turn.act((record) =>
    mayStart(record, step.name) && !stepOf(record, step.name).intents
      ? { record: withOutcome(turn.definition, record, step, outcome, turn.now()), writes }
      : undefined,
  );
}

function wait<Terms>(
  turn: Turn<Terms>,
  step: StepDefinition,
  answer: Pending,
  askedAt: number,
): Promise<void> {
  const { name } = step;
  const wasSent = stepOf(turn.record, name).intents !== undefined;
  return keepWaiting(turn, {
    step: name,
    task: step,
    phase: 'run',
    answer,
    askedAt,
    isStillWaiting: (record) => mayStart(record, name),
    meanwhile: ({ startedAt = askedAt, ref }) => ({
      startedAt,
      ref: answer.ref ?? ref,
      ...(wasSent && { accepted: true }),
    }),
    atDeadline: (record): SagaRecord =>
      step.kind === 'retriable'
        ? withStep(record, name, { problem: 'timed_out' })
        : unwinding(record, { code: 'timed_out', step: name, at: turn.now() }),
  });
}

function assertRefusable(step: StepDefinition, code: string): void {
  if (step.kind === 'retriable')
    throw new Error(`The retriable step ${step.name} cannot be refused, but was: ${code}.`);
}
