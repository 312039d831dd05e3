import type { OpenCase, SagaRecord } from '../../../lambdas/saga/record';
import type { Cue, FaultSubject, World } from './subject';

function stuckCaseOf({ cases }: SagaRecord): OpenCase | undefined {
  return cases.find(({ role }) => role === 'stuck');
}

/** What may be done to any saga from outside, and what the subject adds or replaces. */
export function interventionsOf<Terms, W extends World<Terms>>(
  subject: FaultSubject<Terms, W>,
): Readonly<Record<string, Cue<Terms, W>>> {
  return {
    cancel: { act: ({ control }, saga) => control.cancel(saga) },
    replay: {
      act: ({ control }, saga) => control.replay(saga, (record) => (record.ending ? undefined : { record })),
    },
    nudge: { act: ({ control }, saga) => control.nudge(saga) },
    retry: {
      when: (record) => stuckCaseOf(record) !== undefined,
      async act({ control }, saga) {
        const stuck = stuckCaseOf(saga.record);
        if (stuck)
          await control.closeCase(saga, stuck.id, { action: 'retry', actor: 'operator', note: 'Again.' });
      },
    },
    ...subject.interventions,
  };
}
