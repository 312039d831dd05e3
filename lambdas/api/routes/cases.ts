import { actOnCase, dryRunCaseAction, getCase, listCases } from '../../transfer/cases';
import { list } from '../list';
import { command, route, type Route } from '../route';
import { Case, caseFilters, NewCaseAction } from '../schemas/cases';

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
    async run({ service, params, body, actor }, claim) {
      await actOnCase(service, params.id, { ...body, actor }, claim);
      return getCase(service, params.id);
    },
    dryRun: ({ service, params, body, actor }) => dryRunCaseAction(service, params.id, { ...body, actor }),
    replay: ({ service }, id) => getCase(service, id),
  }),
];
