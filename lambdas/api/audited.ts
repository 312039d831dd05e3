import { isApprovalId } from '../controls/approvals';
import { auditWrite } from '../controls/audit-log';
import { newId } from '../store/ids';
import type { UnitOfWork } from '../store/unit-of-work';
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

/** The unit of work that a request starts with: its audit entry, if it has one. */
export function audited(
  spec: Pick<RouteSpec, 'operationId' | 'auditsClients' | 'auditedFields'>,
  { call: { service, caller, params }, request }: Admitted,
): UnitOfWork {
  if (caller.role === 'client' && !spec.auditsClients) return {};
  const body = (typeof request.body === 'object' ? request.body : {}) as Record<string, unknown>;
  const note = body.note ?? body.reason;
  const kept = [...KEPT_FIELDS, ...(spec.auditedFields ?? [])];
  const id = newId('aud');
  const write = (resultId: string): Write => {
    const isHeld = isApprovalId(resultId) && resultId !== request.params.id;
    return auditWrite(service.state, {
      id,
      at: isoTime(service.store.clock.now()),
      keyId: caller.id,
      actor: caller.name,
      action: spec.operationId,
      outcome: isHeld ? 'approval_required' : 'done',
      object: Object.values<string>(params)[0] ?? resultId,
      resultId,
      note: typeof note === 'string' ? note.trim() : null,
      details: Object.fromEntries(Object.entries(body).filter(([field]) => kept.includes(field))),
    });
  };
  return { audit: { writes: (resultId) => [write(resultId)] } };
}
