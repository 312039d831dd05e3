import type { OpenCase } from '../saga/record';
import type { Decisions } from './decisions';
import type { Service } from './service';
import type { Transfer } from './terms';

const RETRY_EFFECT =
  'Runs again from where it stopped, with fresh deadlines, and follows what the partner says. ' +
  'Nobody is paid twice. If it sticks again, a new case opens.';

export const RESOLVE_EFFECT = 'Closes the case and books nothing, so post any correction as a journal first.';

/** Rule 8: the actions that are allowed now, worked out from the record. The case only says which step is meant. */
export function decisionsFor(service: Service, transfer: Transfer, open: OpenCase): Decisions {
  // A replay can move the saga on while the case is open, and an action must not reach a step it was not meant for.
  const own = service.steps
    .find(({ name }) => name === open.step)
    ?.cases?.decisions?.(service, transfer, open);
  const { record } = transfer;
  if (open.role === 'stuck') return { retry: { record, effect: RETRY_EFFECT }, ...own };
  return own ?? (open.role === 'aside' ? { resolve: { record, effect: RESOLVE_EFFECT } } : {});
}
