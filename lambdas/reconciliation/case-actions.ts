import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import type { CaseView } from '../transfer/case-view';
import { actOnCase, type CaseActionRequest } from '../transfer/cases';
import type { Performed } from '../transfer/dry-run';
import type { Service } from '../transfer/service';
import { allocate, type PinnedAllocation, resolveWithJournal } from './allocate';

export interface AnyCaseAction extends CaseActionRequest {
  /** For `allocate`: whose the credit is. */
  readonly accountId?: string;
  /** For `resolve`: the journal that already books a statement's entry. */
  readonly journalId?: string;
}

const UNEXPLAINED = ['unmatched_credit', 'possible_duplicate', 'unitemised_batch'];
const ALLOCATE_EFFECT = "Deposits the credit to a customer's account, and closes the case.";

/** Adds `allocate` to the actions of a case about a credit that may be a customer's. */
export function withAllocate(view: CaseView): CaseView {
  if (!canAllocate(view)) return view;
  return {
    ...view,
    actions: ['allocate', ...view.actions],
    effects: { allocate: ALLOCATE_EFFECT, ...view.effects },
  };
}

/** Carries out the actions that only a statement's case has, and passes on any other. */
export async function actOnAnyCase(
  service: Service,
  id: string,
  { accountId, journalId, ...act }: AnyCaseAction,
  work?: UnitOfWork,
  pinned: PinnedAllocation & { readonly standing?: string } = {},
): Promise<Performed> {
  const found = (accountId ?? journalId) ? await service.sagas.cases.get(id) : undefined;
  if (found?.status === 'open' && accountId) {
    if (canAllocate(found)) return allocate(service, found, { ...act, accountId }, work, pinned);
    const detail = "The case is not about a credit that may be a customer's, so allocate does not fit it.";
    throw new Refusal('conflict', 'action_does_not_fit', detail, 'action');
  }
  if (found?.status === 'open' && journalId)
    return resolveWithJournal(service, found, { ...act, journalId }, work);
  return actOnCase(service, id, act, work, pinned.standing);
}

function canAllocate({ status, reason, details }: Pick<CaseView, 'status' | 'reason' | 'details'>): boolean {
  // Only the mismatch of a deposit has references. That of a return has a remedy of its own.
  const isUnexplained =
    UNEXPLAINED.includes(reason) || (reason === 'amount_mismatch' && 'references' in details);
  return status === 'open' && details.direction === 'credit' && isUnexplained;
}
