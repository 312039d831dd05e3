import type { SentRequest } from '../controls/approvals';
import type { Service } from '../transfer/service';
import type { ApiKey } from './keys';

/** What the audit log and an approval know of a route. */
export interface AuditSpec {
  readonly operationId: string;
  /** Puts clients' requests in the audit log too, where operators' always are. @default false */
  readonly auditsClients?: boolean;
  /** Further fields of the body for the audit log to keep. None may describe a customer. */
  readonly auditedFields?: readonly string[];
}

/** Who sent what. */
export interface Sent {
  readonly service: Service;
  readonly caller: ApiKey;
  readonly spec: AuditSpec;
  /** As it was sent, before any schema tidied it. */
  readonly request: SentRequest;
}
