import { type Approval, Approvals, type Verdict } from '../controls/approvals';
import { personOf } from '../controls/person';
import { hasName } from '../store/aws';
import { withFirstCommit } from '../store/first-commit';
import { type Claim, commitRequest, keyTaken, Refusal } from '../store/request';
import { getKey, isLive } from './keys';
import { Problem } from './problem';
import type { Call, Route } from './route';

export type Deciding = Pick<Call<'{id}'>, 'service' | 'options' | 'actor' | 'params'> & {
  readonly body: { readonly note: string };
};

/** Runs the held request again as its asker, against things as they stand. The verdict is that run's claim. */
export function approve(call: Deciding, routes: readonly Route[], claim?: Claim): Promise<Approval> {
  const { service, options, actor } = call;
  return decide(call, 'approved', claim, async (approval, verdict) => {
    const caller = await getKey(service, approval.askedByKeyId);
    const route = routes.find(({ operationId }) => operationId === approval.action);
    if (!isLive(caller, service.store.clock.now()))
      throw cannotRun("The asker's key is revoked or has expired.");
    if (!route?.carryOut || approval.request.body === null)
      throw cannotRun('Its route or its customer is gone.');
    await route.carryOut({ service, options, caller, approvedBy: actor }, approval.request, verdict);
  });
}

export function reject(call: Deciding, claim?: Claim): Promise<Approval> {
  return decide(call, 'rejected', claim, () => Promise.resolve());
}

async function decide(
  { service, actor, params, body: { note } }: Deciding,
  status: Verdict['status'],
  claim: Claim | undefined,
  effect: (approval: Approval, verdict: Claim) => Promise<void>,
): Promise<Approval> {
  const approvals = new Approvals(service);
  const approval = await approvals.get(params.id);
  if (personOf(actor) === personOf(approval.askedBy))
    throw new Problem(403, 'forbidden', 'You asked for this, so another person must decide it.');
  assertPending(approval);

  let isClaimed = false;
  const verdict = (resultId: string | null): ReturnType<Claim> => {
    isClaimed = true;
    return approvals.verdictWrite(approval, { status, decidedBy: actor, note, resultId });
  };
  const commit = async (): Promise<void> => {
    await effect(approval, verdict);
    if (isClaimed) return;
    // There was nothing to commit: it is rejected, or things already stood as it asked.
    const resultId = status === 'approved' ? (approval.request.params.id ?? approval.action) : null;
    await commitRequest(service.store, {
      resultId: approval.id,
      claim: () => verdict(resultId),
      writes: () => [],
    });
  };
  try {
    await (claim
      ? withFirstCommit({ write: () => claim(approval.id), refusal: keyTaken }, commit)
      : commit());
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
