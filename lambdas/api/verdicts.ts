import { type Approval, Approvals, type Verdict } from '../controls/approvals';
import { personOf } from '../controls/person';
import { hasName } from '../store/aws';
import { keyTaken, Refusal } from '../store/request';
import { commitAlone, type Part, type UnitOfWork } from '../store/unit-of-work';
import { getKey, isLive } from './keys';
import { Problem } from './problem';
import type { Call, Route } from './route';

export type Deciding = Pick<Call<'{id}'>, 'service' | 'options' | 'actor' | 'params'> & {
  readonly body: { readonly note: string };
};

/** Runs the held request again as its asker, against things as they stand. The verdict is that run's claim. */
export function approve(call: Deciding, routes: readonly Route[], work: UnitOfWork): Promise<Approval> {
  const { service, options, actor } = call;
  return decide(call, 'approved', work, async (approval, verdict) => {
    const caller = await getKey(service, approval.askedByKeyId);
    const route = routes.find(({ operationId }) => operationId === approval.action);
    if (!isLive(caller, service.store.clock.now()))
      throw cannotRun("The asker's key is revoked or has expired.");
    if (!route?.carryOut || approval.request.body === null)
      throw cannotRun('Its route or its customer is gone.');
    await route.carryOut({ service, options, caller, approvedBy: actor }, approval.request, verdict);
  });
}

export function reject(call: Deciding, work: UnitOfWork): Promise<Approval> {
  return decide(call, 'rejected', work, () => Promise.resolve());
}

async function decide(
  { service, actor, params, body: { note } }: Deciding,
  status: Verdict['status'],
  work: UnitOfWork,
  effect: (approval: Approval, verdict: UnitOfWork) => Promise<void>,
): Promise<Approval> {
  const approvals = new Approvals(service);
  const approval = await approvals.get(params.id);
  if (personOf(actor) === personOf(approval.askedBy))
    throw new Problem(403, 'forbidden', 'You asked for this, so another person must decide it.');
  assertPending(approval);

  let isCarried = false;
  const resultOf = (id: string): string | null => (status === 'approved' ? id : null);
  const own = (part?: Part): Part | undefined => part && { ...part, writes: () => part.writes(approval.id) };
  const verdict: Part = {
    writes(id) {
      isCarried = true;
      return [approvals.verdictWrite(approval, { status, decidedBy: actor, note, resultId: resultOf(id) })];
    },
    refusal: keyTaken,
  };
  const deciding = { ...work, claim: own(work.claim), verdict };
  try {
    await effect(approval, deciding);
    // There was nothing to commit: it is rejected, or things already stood as it asked.
    if (!isCarried) await commitAlone(service.store, deciding, approval.request.params.id ?? approval.id);
  } catch (error) {
    // Another verdict that has just committed makes any refusal possible.
    if (hasName(error, 'Refusal', 'Contended')) assertPending(await approvals.get(approval.id));
    throw error;
  }
  return approvals.get(approval.id);
}

function assertPending({ status, decidedBy, expiresAt }: Approval): void {
  if (status === 'expired')
    throw new Refusal(
      'conflict',
      'approval_expired',
      `It expired at ${expiresAt}. The asker must send it again.`,
    );
  if (status !== 'pending')
    throw new Refusal('conflict', 'approval_decided', `${decidedBy} has already ${status} it.`);
}

function cannotRun(cause: string): Refusal {
  return new Refusal('conflict', 'approval_void', `${cause} Reject it.`);
}
