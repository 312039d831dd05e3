import { type Approval, APPROVAL_ID_PREFIX, Approvals, isApprovalId } from '../controls/approvals';
import { personOf } from '../controls/person';
import { derivedId, newId } from '../store/ids';
import { commitWork, type UnitOfWork } from '../store/unit-of-work';
import { METRICS } from '../telemetry/names';
import { recordMetric } from '../telemetry/telemetry';
import type { Service } from '../transfer/service';
import { fingerprintOf } from './idempotency';
import { Problem } from './problem';
import type { Admitted, RouteSpec } from './route';
import { ApprovalNeeded } from './two-people';

type Spec = Pick<RouteSpec, 'operationId' | 'path' | 'idempotencyKey'>;

/**
 * Stores a request that needs a second person, and gives its approval's id. Any other error is thrown on.
 * The request's Idempotency-Key then stands for the approval, so the same request finds it again.
 */
export async function holdForApproval(
  error: unknown,
  spec: Spec,
  admitted: Admitted,
  work: UnitOfWork,
): Promise<string> {
  if (!(error instanceof ApprovalNeeded)) throw error;
  const { service, caller } = admitted.call;
  const { id, exists } = work.claim
    ? { id: newId(APPROVAL_ID_PREFIX), exists: false }
    : await byContent(spec, admitted);
  if (exists) return id;
  const asked = {
    id,
    action: spec.operationId,
    request: admitted.request,
    askedBy: caller.name,
    askedByKeyId: caller.id,
  };
  const write = new Approvals(service).askWrite(asked, await error.propose());
  // If this fails its condition, a duplicate request has just stored the same approval.
  await commitWork(service.store, work, id, () => [write]);
  recordMetric(METRICS.approvalsAsked);
  return id;
}

/** The id of a request's result, given what the request claimed. Until an approval is given, it throws a 409. */
export async function resultBehind(service: Service, { path }: Spec, claimedId: string): Promise<string> {
  if (!isApprovalId(claimedId) || path.startsWith('/v1/approvals/')) return claimedId;
  const approval = await new Approvals(service).get(claimedId);
  if (approval.resultId !== null) return approval.resultId;
  const [code, detail] = whyNotDone(approval);
  throw new Problem(409, code, detail, { approvalId: approval.id });
}

/**
 * A request without a key is known by its asker and its content. It finds its approval again while that is pending,
 * and a POST finds an approved one until its day is over. After that it asks anew.
 */
async function byContent(
  { idempotencyKey }: Spec,
  { call: { service, caller }, request }: Admitted,
): Promise<{ id: string; exists: boolean }> {
  const identity = [caller.tenant ?? '', personOf(caller.name), fingerprintOf(request)];
  for (let round = 1; ; round++) {
    const id = derivedId(APPROVAL_ID_PREFIX, ...identity, `${round}`);
    const earlier = await new Approvals(service).find(id);
    if (!earlier) return { id, exists: false };
    const canReplay =
      idempotencyKey !== undefined && service.store.clock.now() < Date.parse(earlier.expiresAt);
    if (earlier.status === 'pending' || (earlier.status === 'approved' && canReplay))
      return { id, exists: true };
  }
}

function whyNotDone({ id, status, expiresAt, decidedBy, note }: Approval): [code: string, detail: string] {
  const again = 'Nothing was done. To ask again, send it with a new Idempotency-Key.';
  if (status === 'rejected')
    return ['approval_rejected', `${decidedBy} rejected ${id}, noting "${note}". ${again}`];
  if (status === 'expired') return ['approval_expired', `Nobody approved ${id} by ${expiresAt}. ${again}`];
  return [
    'approval_required',
    `A second person must approve ${id} by ${expiresAt}. Their approval carries it out.`,
  ];
}
