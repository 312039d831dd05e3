import { isoTime } from '../time/dates';
import type { SagaDefinition, StepDefinition } from './definition';
import { type SagaRecord, stepOf, type StepRecord, type Undo } from './record';
import { firstFailure } from './rules';

type TimelineEvent =
  | 'submitted'
  | 'waiting'
  | 'completed'
  | 'skipped'
  | 'refused'
  /** The saga turned back here without a refusal: a cancel, a deadline or errors. */
  | 'interrupted'
  | 'recall_requested'
  | 'compensation_started'
  | 'compensated'
  | Exclude<Undo, 'undone'>;

export interface TimelineEntry {
  readonly at: string;
  readonly step: string;
  readonly event: TimelineEvent;
  readonly detail?: string;
}

type Moment = readonly [at: number | undefined, step: string, event: TimelineEvent, detail?: string];

/** What was attempted and what came of it, oldest first. It is read off the record and costs no writes. */
export function timelineOf(saga: SagaDefinition, record: SagaRecord): TimelineEntry[] {
  const failure = firstFailure(record);
  const wasInterrupted = failure && stepOf(record, failure.step).code !== failure.code;
  const moments: Moment[] = [
    ...saga.steps.flatMap(({ name }) => forwardMoments(name, stepOf(record, name))),
    ...(wasInterrupted ? [[failure.at, failure.step, 'interrupted', failure.code] as const] : []),
    ...saga.steps.toReversed().flatMap((step) => undoMoments(step, stepOf(record, step.name))),
  ];
  // The sort is stable, so moments in one millisecond keep the saga's own order.
  return moments
    .flatMap(([at, step, event, detail]) =>
      at === undefined ? [] : [{ at, step, event, ...(detail && { detail }) }],
    )
    .sort((a, b) => a.at - b.at)
    .map((entry) => ({ ...entry, at: isoTime(entry.at) }));
}

function forwardMoments(
  name: string,
  { startedAt, intents, outcome, outcomeAt, code, ref }: StepRecord,
): Moment[] {
  const started: Moment = [startedAt, name, intents ? 'submitted' : 'waiting'];
  if (!outcome) return [started];
  return [started, [outcomeAt, name, outcome === 'done' ? 'completed' : outcome, code ?? ref]];
}

function undoMoments(step: StepDefinition, { undoStartedAt, undo, undoAt }: StepRecord): Moment[] {
  if (step.kind === 'retriable') return [];
  const started: Moment = [
    undoStartedAt,
    step.name,
    step.kind === 'pivot' ? 'recall_requested' : 'compensation_started',
  ];
  if (!undo) return [started];
  const followUp =
    undo === 'followed_up' && step.kind === 'compensatable' ? step.compensation.followUp : undefined;
  return [started, [undoAt, step.name, undo === 'undone' ? 'compensated' : undo, followUp]];
}
