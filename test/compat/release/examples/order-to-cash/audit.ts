import {
  inPartition,
  isoTime,
  type Notice,
  type SagaState,
  type Table,
  type Write,
} from 'counterpost/runtime';
import { KEYS } from './layout';
import type { Order } from './order';

export interface AuditEvent {
  readonly at: string;
  readonly kind: Notice['kind'];
  readonly step?: string;
}

/** Commits with the change that it tells of, so the trail has no gap and no repeat. */
export function auditWrites({ kind, step }: Notice, { record }: SagaState<Order>, table: Table): Write[] {
  const key = { pk: KEYS.audit + record.id, sk: `${String(record.version).padStart(8, '0')}#${kind}` };
  return [table.put({ ...key, at: isoTime(record.updatedAt), kind, step })];
}

export async function auditTrail(table: Table, orderId: string): Promise<AuditEvent[]> {
  const events = await table.query<AuditEvent>({ key: inPartition(KEYS.audit + orderId) });
  return events.map(({ at, kind, step }) => ({ at, kind, step }));
}
