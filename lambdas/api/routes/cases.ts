import { actOnCase, dryRunCaseAction, getCase, listCases } from '../../transfer/cases';
import type { CaseAction } from '../../transfer/names';
import { list } from '../list';
import { command, route, type Route } from '../route';
import { Case, caseFilters, NewCaseAction } from '../schemas/cases';
import { requireApproval } from '../two-people';

/** These book nothing on a person's word. Any other action needs approval. */
const FOR_ONE_PERSON: readonly CaseAction[] = ['retry', 'resolve', 'approve', 'decline'];

export const caseRoutes: Route[] = [
  list({
    path: '/v1/cases',
    operationId: 'listCases',
    summary: 'List cases',
    access: 'operator:read',
    filters: caseFilters,
    item: Case,
    page: ({ service, query }, request) => listCases(service, query, request),
  }),
  route({
    method: 'get',
    path: '/v1/cases/{id}',
    operationId: 'getCase',
    summary: 'Get a case',
    access: 'operator:read',
    response: Case,
    handle: ({ service, params }) => getCase(service, params.id),
  }),
  command({
    path: '/v1/cases/{id}/actions',
    operationId: 'actOnCase',
    summary: 'Decide a case',
    access: 'operator:cases',
    idempotencyKey: 'required',
    body: NewCaseAction,
    status: 202,
    response: Case,
    async run(call, claim) {
      const { service, params, body, actor } = call;
      const request = { ...body, actor };
      if (!FOR_ONE_PERSON.includes(body.action))
        requireApproval(call, () => dryRunCaseAction(service, params.id, request));
      await actOnCase(service, params.id, request, claim);
      return getCase(service, params.id);
    },
    dryRun: ({ service, params, body, actor }) => dryRunCaseAction(service, params.id, { ...body, actor }),
    replay: ({ service }, id) => getCase(service, id),
  }),
];
