import type { Transfer } from 'counterpost/client';

export const STEP_NAMES = ['screen', 'reserve', 'swap', 'settle', 'payout', 'complete'] as const;

export type StepName = (typeof STEP_NAMES)[number];

export type Forward =
  | 'not_reached'
  | 'running'
  | 'waiting'
  /** Sent to a partner, who has given no final answer. */
  | 'sent'
  | 'stuck'
  | 'done'
  | 'skipped'
  | 'refused'
  | 'interrupted';

export type Back =
  | 'to_do'
  | 'running'
  | 'stuck'
  | 'undone'
  | 'voided'
  | 'written_off'
  | 'returned'
  /** The recall found that the rail had paid. */
  | 'too_late';

export interface Step {
  readonly name: StepName;
  readonly forward: Forward;
  readonly back?: Back;
  /** Why it was refused or interrupted. */
  readonly code?: string;
  /** It took effect, and nothing has undone it. */
  readonly stands: boolean;
  /** It may have reached a partner, and nobody knows what came of it. */
  readonly isUnresolved: boolean;
}

export type Steps = Readonly<Record<StepName, Step>>;

type Progress = Pick<Transfer, 'status' | 'failure' | 'timeline'>;

const OUTCOMES: Partial<Record<string, Forward>> = {
  completed: 'done',
  skipped: 'skipped',
  refused: 'refused',
};

const UNDOS: Partial<Record<string, Back>> = {
  compensated: 'undone',
  followed_up: 'undone',
  voided: 'voided',
  written_off: 'written_off',
  returned: 'returned',
};

export function isUnderWay({ status }: Pick<Transfer, 'status'>): boolean {
  return status === 'processing' || status === 'compensating';
}

/** Each step's state in both directions, read off the timeline. */
export function stepsOf(transfer: Progress): Steps {
  const recorded = STEP_NAMES.map((name) => recordedStep(transfer, name));
  const steps = transfer.failure ? goingBack(transfer, recorded) : goingForward(transfer, recorded);
  return Object.fromEntries(steps.map((step) => [step.name, step])) as Steps;
}

function recordedStep({ timeline }: Progress, name: StepName): Step {
  const moments = timeline.filter(({ step }) => step === name);
  const has = (wanted: string): boolean => moments.some(({ event }) => event === wanted);
  const outcome = moments.map(({ event }) => OUTCOMES[event]).find(Boolean);
  const undo = moments.map(({ event }) => UNDOS[event]).find(Boolean);
  const forward = outcome ?? forwardWithoutOutcome(has);
  const wasRecalledLate = outcome === 'done' && has('recall_requested');
  return {
    name,
    forward,
    back: undo ?? (wasRecalledLate ? 'too_late' : undefined),
    code: moments.find(({ event }) => event === 'refused' || event === 'interrupted')?.detail,
    stands: outcome === 'done' && !undo,
    isUnresolved: forward === 'sent' && !undo,
  };
}

function forwardWithoutOutcome(has: (event: string) => boolean): Forward {
  if (has('submitted')) return 'sent';
  if (has('interrupted')) return 'interrupted';
  return has('waiting') ? 'waiting' : 'not_reached';
}

function goingForward({ status }: Progress, steps: Step[]): Step[] {
  const current = steps.find(({ forward }) => forward !== 'done' && forward !== 'skipped');
  return steps.map((step) => {
    if (step !== current) return step;
    if (status === 'compensation_failed') return { ...step, forward: 'stuck' };
    return step.forward === 'not_reached' ? { ...step, forward: 'running' } : step;
  });
}

function goingBack({ status }: Progress, steps: Step[]): Step[] {
  const owed = steps.filter(
    ({ name, forward, back }) => name !== 'screen' && !back && ['done', 'sent', 'refused'].includes(forward),
  );
  const isStuck = status === 'compensation_failed';
  if (!isStuck && status !== 'compensating') return steps;
  return steps.map((step) => {
    if (step === owed.at(-1)) return { ...step, back: isStuck ? 'stuck' : 'running' };
    return owed.includes(step) ? { ...step, back: 'to_do' } : step;
  });
}
