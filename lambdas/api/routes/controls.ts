import { Approvals } from '../../controls/approvals';
import { listAuditLog } from '../../controls/audit-log';
import { list } from '../list';
import { invalidRequest } from '../problem';
import { command, route, type Route } from '../route';
import * as schemas from '../schemas/controls';
import { approve, reject } from '../verdicts';

/** `others` are the routes whose requests an approval may carry out. */
export function controlRoutes(others: readonly Route[]): Route[] {
  return [
    list({
      path: '/v1/approvals',
      operationId: 'listApprovals',
      summary: 'List the requests that needed a second person',
      access: 'operator:approve|read',
      filters: schemas.approvalFilters,
      item: schemas.Approval,
      page: ({ service, query }, request) => new Approvals(service).list(query.status, request),
    }),
    route({
      method: 'get',
      path: '/v1/approvals/{id}',
      operationId: 'getApproval',
      summary: 'Get an approval, with the journals that would follow',
      access: 'operator:approve|read',
      response: schemas.Approval,
      handle: ({ service, params }) => new Approvals(service).get(params.id),
    }),
    command({
      path: '/v1/approvals/{id}/approve',
      operationId: 'approveRequest',
      summary: "Check another person's request again, and carry it out",
      access: 'operator:approve',
      idempotencyKey: 'optional',
      body: schemas.Verdict,
      response: schemas.Approval,
      run: (call, work) => approve(call, others, work),
      replay: ({ service }, id) => new Approvals(service).get(id),
    }),
    command({
      path: '/v1/approvals/{id}/reject',
      operationId: 'rejectRequest',
      summary: "Turn down another person's request",
      access: 'operator:approve',
      idempotencyKey: 'optional',
      body: schemas.Verdict,
      response: schemas.Approval,
      run: reject,
      replay: ({ service }, id) => new Approvals(service).get(id),
    }),
    list({
      path: '/v1/audit-log',
      operationId: 'listAuditLog',
      summary: 'List what operators have changed, newest first',
      access: 'operator:read',
      filters: schemas.auditFilters,
      item: schemas.AuditEntry,
      page({ service, query }, request) {
        if (query.from && query.to && query.from > query.to)
          throw invalidRequest([{ field: 'from', message: 'must not be after to' }]);
        return listAuditLog(service.state, query, request);
      },
    }),
  ];
}
