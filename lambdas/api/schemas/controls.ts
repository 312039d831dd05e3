import { z } from '@hono/zod-openapi';
import { APPROVAL_STATUSES } from '../../controls/names';
import { Day, Id, Note, text, Time } from './fields';
import { Journal } from './ledger';

const ApprovalStatus = z.enum(APPROVAL_STATUSES);
const Action = z.string().describe("The route's operationId.");

export const approvalFilters = { status: ApprovalStatus.optional() };

export const Verdict = z
  .strictObject({ note: Note.describe('What you checked. It is never erased, so name no customer.') })
  .openapi('Verdict');

export const Approval = z
  .object({
    id: z.string(),
    status: ApprovalStatus,
    action: Action,
    summary: z.string(),
    risk: z.string().nullable().describe('What it costs if the asker is wrong.'),
    journals: z.array(Journal).describe('Those that would follow, as things stood when it was asked.'),
    request: z.object({
      method: z.string(),
      path: z.string(),
      params: z.record(z.string(), z.string()),
      query: z.record(z.string(), z.string()),
      body: z.unknown().describe('As it was sent, or `null` once its customer is erased.'),
    }),
    askedBy: z.string(),
    askedByKeyId: z.string(),
    createdAt: Time,
    expiresAt: Time,
    decidedBy: z.string().nullable(),
    decidedAt: Time.nullable(),
    note: z.string().nullable().describe("The second person's."),
    resultId: z.string().nullable().describe('What the approved request made or changed.'),
  })
  .openapi('Approval');

export const auditFilters = {
  actor: text(64).optional(),
  object: Id.optional(),
  from: Day.optional(),
  to: Day.optional(),
};

export const AuditEntry = z
  .object({
    id: z.string(),
    at: Time,
    keyId: z.string(),
    actor: z.string().describe("The key's name."),
    action: Action,
    outcome: z.enum(['done', 'approval_required']),
    object: z.string().describe('The id of what it acted on or made, or a name such as `rates`.'),
    resultId: z.string().nullable().describe('What it made, such as a journal or an approval.'),
    note: z.string().nullable(),
    details: z.record(z.string(), z.unknown()).describe("The body's fields that describe no customer."),
  })
  .openapi('AuditEntry');
