import { isEntryCase } from '../cases/bank-reasons';
import { Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import type { CaseView } from '../transfer/case-view';
import { actOnCase, type CaseActionRequest, getCase } from '../transfer/cases';
import { caseClosed } from '../cases/cases';
import type { Performed } from '../transfer/dry-run';
import type { Service } from '../transfer/service';
import { bookEntry, planBooking } from './actions';

export interface AnyCaseAction extends CaseActionRequest {
  /** For `allocate`: whose the credit is. */
  readonly accountId?: string;
  /** For `resolve`: the journal that already books the entry. */
  readonly journalId?: string;
}

const ALLOCATE = "Deposits the credit to a customer's account, and closes the case.";
const RESOLVE =
  'With a journal, links the entry with that. Without one it only closes the case: the entry stays unlinked, and ' +
  'its float unreconciled, until it is linked, booked or dismissed.';

/** Adds what only the case of an entry can do. */
export function withEntryActions(view: CaseView): CaseView {
  if (view.status !== 'open' || !isAboutEntry(view)) return view;
  const effects = { ...(canAllocate(view) && { allocate: ALLOCATE }), resolve: RESOLVE };
  return { ...view, actions: Object.keys(effects) as CaseView['actions'], effects };
}

/** `allocate` books a case's entry, and `resolve` with a journal links it. Any other action is passed on. */
export async function actOnAnyCase(
  service: Service,
  id: string,
  request: AnyCaseAction,
  work?: UnitOfWork,
): Promise<Performed> {
  const { accountId, journalId, ...act } = request;
  if (!accountId && !journalId) return actOnCase(service, id, act, work);
  const acting = { id: await entryOfCase(service, id, request), act, work };
  const plan = journalId ? { journalIds: [journalId] } : await planBooking(service, acting, { accountId });
  return bookEntry(service, acting, plan);
}

export async function entryOfCase(
  service: Service,
  id: string,
  { accountId }: Pick<AnyCaseAction, 'accountId'>,
): Promise<string> {
  const view = await getCase(service, id);
  if (view.status === 'closed') throw caseClosed();
  if (isEntryCase(view) && (!accountId || canAllocate(view))) return view.details.entryId;
  if (!isEntryCase(view) && isAboutEntry(view))
    throw new Refusal(
      'unavailable',
      'upgrade_in_progress',
      'The upgrade has yet to reach this case. Try again in a few minutes.',
    );
  const detail = accountId
    ? "The case is not about a credit that may be a customer's, so allocate does not fit it."
    : "The case is not about one of the bank's entries, so it takes no journalId.";
  throw new Refusal('conflict', 'action_does_not_fit', detail, accountId ? 'action' : 'journalId');
}

/** Whether or not the upgrade has stored its entry yet. */
function isAboutEntry({ reason, details }: CaseView): boolean {
  return 'direction' in details && reason !== 'booked_twice';
}

function canAllocate({ reason, details, transferId }: CaseView): boolean {
  return details.direction === 'credit' && transferId === null && reason !== 'bank_charge';
}
