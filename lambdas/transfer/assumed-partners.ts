import type { AdapterModules } from '../partners/adapters';
import type { Rail, Screening, Settlement, StatusAnswer } from '../partners/ports';
import { type SagaRecord, stepOf } from '../saga/record';
import type { Transfer } from './terms';

/**
 * Stand in for a transfer's partners in a dry run. The rail repeats `railStatus`, its real answer. Otherwise each does as
 * it is asked, and says what was assumed of it.
 */
export function assumedPartners(
  { terms, record }: Transfer,
  railStatus: StatusAnswer | undefined,
  assume: (assumption: string) => void,
): AdapterModules {
  const answering =
    <const Answer>(answer: Answer, assumption: string) =>
    async (): Promise<Answer> => {
      assume(assumption);
      return answer;
    };
  const done = { kind: 'done', ref: 'dry_run' } as const;
  const recalled = { kind: 'refused', code: 'recalled', boundToKey: true } as const;

  const screening: Screening = {
    screen: answering({ kind: 'approved' }, 'This assumes that the checks pass.'),
  };
  const settles = answering(done, 'This assumes that the settlement succeeds, and leaves out its gas.');
  const settlement: Settlement = {
    send: settles,
    status: settles,
    recall: answering(
      recalled,
      'This assumes that the settlement can be stopped. If not, it is booked and then reversed.',
    ),
    recover: answering({ kind: 'recovered' }, 'This assumes that the settlement partner pays back at once.'),
  };
  const pays = answering(done, 'This assumes that the rail pays.');
  const rail: Rail = {
    send: pays,
    status: railStatus ? async () => railStatus : pays,
    recall:
      railStatus && !mayBeRecalled(railStatus, record)
        ? async () => railStatus
        : answering(
            recalled,
            'This assumes that the rail has not paid. If it has, the transfer completes instead.',
          ),
  };
  return {
    [terms.screening]: { port: 'screening', createAdapter: () => screening },
    [terms.rail]: { port: 'rail', createAdapter: () => rail },
    ...(terms.settlement && { [terms.settlement]: { port: 'settlement', createAdapter: () => settlement } }),
  };
}

/** Nobody has asked the rail to stop it yet, and it is not final. */
function mayBeRecalled(answer: StatusAnswer, record: SagaRecord): boolean {
  const isOpen = answer.kind === 'not_found' || (answer.kind === 'pending' && !answer.unclear);
  return isOpen && !stepOf(record, 'payout').undoStartedAt;
}
