import { isApprovalId } from '../controls/approvals';
import { auditWrite } from '../controls/audit-log';
import { withFirstCommit } from '../store/first-commit';
import { newId } from '../store/ids';
import type { Write } from '../store/write';
import { isoTime } from '../time/dates';
import type { Admitted, RouteSpec } from './route';

/** The fields of a body that an entry keeps. The log is never erased, so add none that can describe a customer. */
const KEPT_FIELDS = [
  'accountId',
  'action',
  'amount',
  'expiresAt',
  'force',
  'paused',
  'rates',
  'reverses',
  'role',
  'scopes',
  'status',
  'tenant',
];

/** Every route runs through this, so whatever an operator's request commits has its entry in the same transaction. */
export function audited<Result>(
  spec: Pick<RouteSpec, 'operationId' | 'auditsClients' | 'auditedFields'>,
  { call: { service, caller, params }, request }: Admitted,
  work: () => Promise<Result>,
): Promise<Result> {
  if (caller.role === 'client' && !spec.auditsClients) return work();
  const body = (typeof request.body === 'object' ? request.body : {}) as Record<string, unknown>;
  const note = body.note ?? body.reason;
  const kept = [...KEPT_FIELDS, ...(spec.auditedFields ?? [])];
  const id = newId('aud');
  const write = (resultId?: string): Write => {
    const isHeld = resultId !== undefined && isApprovalId(resultId) && resultId !== request.params.id;
    return auditWrite(service.state, {
      id,
      at: isoTime(service.store.clock.now()),
      keyId: caller.id,
      actor: caller.name,
      action: spec.operationId,
      outcome: isHeld ? 'approval_required' : 'done',
      object: Object.values<string>(params)[0] ?? resultId ?? request.path.replace('/v1/', ''),
      resultId: resultId ?? null,
      note: typeof note === 'string' ? note.trim() : null,
      details: Object.fromEntries(Object.entries(body).filter(([field]) => kept.includes(field))),
    });
  };
  return withFirstCommit({ write }, work);
}
