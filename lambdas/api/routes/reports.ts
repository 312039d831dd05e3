import { balancesReport } from '../../books/reports/balances';
import { dailyReport } from '../../books/reports/daily';
import type { Reporting } from '../../books/reports/nets';
import { profitReport } from '../../books/reports/profit';
import { safeguardingReport } from '../../books/reports/safeguarding';
import { summaryReport } from '../../books/reports/summary';
import { dayOf, lengthOf, type Period } from '../../time/dates';
import { invalidRequest } from '../problem';
import { route, type Route } from '../route';
import * as schemas from '../schemas/reports';

const MAX_PERIOD_DAYS = 366;

export const reportRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/reports/balances',
    operationId: 'getBalancesReport',
    summary: 'Get the balances by currency with their sums, and FX exposure',
    access: 'operator:read',
    query: schemas.AsOfQuery,
    response: schemas.BalancesReport,
    handle: ({ service, query }) => balancesReport(service, query.asOf),
  }),
  route({
    method: 'get',
    path: '/v1/reports/safeguarding',
    operationId: 'getSafeguardingReport',
    summary: 'Get what is owed to customers against the funds held, by currency',
    access: 'operator:read',
    query: schemas.AsOfQuery,
    response: schemas.SafeguardingReport,
    handle: ({ service, query }) => safeguardingReport(service, query.asOf),
  }),
  route({
    method: 'get',
    path: '/v1/reports/profit',
    operationId: 'getProfitReport',
    summary: "Get a period's volume, income and costs by corridor",
    access: 'operator:read',
    query: schemas.PeriodQuery,
    response: schemas.ProfitReport,
    handle: ({ service, query }) => profitReport(service, periodOf(service, query)),
  }),
  route({
    method: 'get',
    path: '/v1/reports/summary',
    operationId: 'getSummaryReport',
    summary: "Get each account's opening balance, movement and closing balance",
    access: 'operator:read',
    query: schemas.PeriodQuery,
    response: schemas.SummaryReport,
    handle: ({ service, query }) => summaryReport(service, periodOf(service, query)),
  }),
  route({
    method: 'get',
    path: '/v1/reports/daily',
    operationId: 'getDailyReport',
    summary: "Get each day's volume and closing floats",
    access: 'operator:read',
    query: schemas.PeriodQuery,
    response: schemas.DailyReport,
    handle: ({ service, query }) => dailyReport(service, periodOf(service, query)),
  }),
];

function periodOf({ store }: Reporting, query: Partial<Period>): Period {
  const { to = dayOf(store.clock.now()), from = `${to.slice(0, 7)}-01` } = query;
  if (from > to) throw invalidRequest([{ field: 'from', message: `must not be after ${to}` }]);
  if (lengthOf({ from, to }) > MAX_PERIOD_DAYS) {
    const message = `must give a period of at most ${MAX_PERIOD_DAYS} days, which ends on ${to}`;
    throw invalidRequest([{ field: 'from', message }]);
  }
  return { from, to };
}
