import { dayRecords } from '../../bank/floats/records';
import { listFloatStandings, requestReconciliation } from '../../bank/floats/standing';
import { addDays } from '../../time/dates';
import { list, pageOf } from '../list';
import { route, type Route } from '../route';
import * as schemas from '../schemas/balances';
import { Day } from '../schemas/fields';

export const balanceRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/reconciliations',
    operationId: 'listFloatStandings',
    summary: 'List the floats that have an outside balance, each with its latest reconciliation',
    access: 'operator:read',
    response: pageOf(schemas.FloatStanding),
    handle: async ({ service }) => ({ data: await listFloatStandings(service), nextCursor: null }),
  }),
  list({
    path: '/v1/reconciliations/{account}',
    operationId: 'listReconciliations',
    summary: "List a float's reconciliations, one for each UTC day, newest first",
    access: 'operator:read',
    filters: { from: Day.optional(), to: Day.optional() },
    item: schemas.Reconciliation,
    position: /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/,
    async page({ service, params, query: { from, to } }, { after, limit }) {
      const last = after ? addDays(after, -1) : to;
      if (from && last && from > last) return { items: [] };
      const items = (await dayRecords(service, params.account, { from, to: last, limit })).map(
        ({ reconciliation }) => reconciliation,
      );
      return { items, next: items.length === limit ? items.at(-1)?.day : undefined };
    },
  }),
  route({
    method: 'put',
    path: '/v1/reconciliations',
    operationId: 'reconcileFloats',
    summary: "Hold the floats against their outside balances now, and book the partners' fees",
    access: 'operator:statements',
    body: schemas.NewReconciliationRun,
    status: 202,
    response: schemas.ReconciliationRun,
    handle: ({ service, body }, work) => requestReconciliation(service, body, work),
  }),
];
