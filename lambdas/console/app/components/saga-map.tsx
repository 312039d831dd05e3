import type { Transfer } from 'counterpost/client';
import type { VNode } from 'preact';
import { type Back, type Forward, type Step, type StepName, stepsOf } from '../model/steps';
import { spoken, type Tone } from '../model/words';

type Look = readonly [tone: Tone | 'idle', mark: string, says: string];

const FORWARD: Readonly<Record<Forward, Look>> = {
  not_reached: ['idle', '', 'Not reached'],
  running: ['busy', '', 'Running'],
  waiting: ['busy', '', 'Waiting'],
  sent: ['busy', '', 'Sent, no answer yet'],
  stuck: ['bad', '!', 'Stuck'],
  done: ['good', '✓', 'Done'],
  skipped: ['quiet', '–', 'Not needed'],
  refused: ['bad', '✕', 'Refused'],
  interrupted: ['warn', '✕', 'Interrupted'],
};

const BACK: Readonly<Record<Back, Look>> = {
  to_do: ['idle', '', 'Still to do'],
  running: ['busy', '', 'Under way'],
  stuck: ['bad', '!', 'Stuck'],
  undone: ['back', '✓', 'Reversed'],
  voided: ['back', '–', 'Nothing to reverse'],
  written_off: ['warn', '!', 'Written off'],
  returned: ['back', '✓', 'Sent back by the rail'],
  too_late: ['good', '✓', 'It was paid after all'],
};

const UNDO_NAMES: Partial<Record<StepName, string>> = {
  reserve: 'Undo reserve',
  swap: 'Undo swap',
  settle: 'Undo settle',
  payout: 'Recall',
};

/** The steps in one lane, and in the lane beside it their compensations, which run the other way. */
export function SagaMap({ transfer }: { transfer: Transfer }): VNode {
  const steps = Object.values(stepsOf(transfer));
  const turnsAt = steps.findLast(({ name, back }) => back && UNDO_NAMES[name])?.name;
  return (
    <div class="saga">
      <ol class="lane forward" aria-label="Steps">
        {steps.map((step) => (
          <Node name={spoken(step.name)} look={forwardLook(step, transfer)} turns={step.name === turnsAt} />
        ))}
      </ol>
      {turnsAt && (
        <ol class="lane backward" aria-label="Compensations">
          {steps.toReversed().map((step) => backNode(step, transfer))}
        </ol>
      )}
    </div>
  );
}

function forwardLook({ forward, code, back }: Step, { failure }: Transfer): Look {
  const [tone, mark, says] = FORWARD[forward];
  // Once the saga has turned, nothing goes on in this lane.
  if (failure && tone === 'busy') return ['warn', '?', forward === 'sent' ? 'Sent, no answer' : 'Given up'];
  if (!code || back === 'too_late') return [tone, mark, says];
  return forward === 'done'
    ? [tone, mark, `Done, ${spoken(code).toLowerCase()}`]
    : [tone, mark, spoken(code)];
}

function backNode({ name, back, forward }: Step, { status, failure }: Transfer): VNode {
  if (name === 'screen' && failure) {
    const hasEnded = status !== 'compensating' && status !== 'compensation_failed';
    const ending: Look = ['back', '✓', status === 'rejected' ? 'No money moved' : 'Sender refunded'];
    return <Node name="End" look={hasEnded ? ending : BACK.to_do} />;
  }
  const title = UNDO_NAMES[name];
  if (title && failure && forward === 'skipped') return <Node name={title} look={BACK.voided} />;
  if (!title || !back) return <li class="gap" aria-hidden="true" />;
  if (back === 'returned') return <Node name="Return" look={BACK.returned} />;
  const isRecalled = name === 'payout' && back === 'voided';
  return <Node name={title} look={isRecalled ? ['back', '✓', 'Closed as not paid'] : BACK[back]} />;
}

function Node({
  name,
  look: [tone, mark, says],
  turns,
}: {
  name: string;
  look: Look;
  turns?: boolean;
}): VNode {
  return (
    <li class={`node ${tone} ${turns ? 'turns' : ''}`}>
      <strong>
        <span class="mark" aria-hidden="true">
          {mark}
        </span>
        {name}
      </strong>
      <span>{says}</span>
    </li>
  );
}
