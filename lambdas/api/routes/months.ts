import { planClose } from '../../books/close';
import { listMonths, monthOf } from '../../books/months';
import { openPackBucket } from '../../books/pack/bucket';
import { packOf, requestPack } from '../../books/pack/pack';
import { MONTH } from '../../time/dates';
import { list } from '../list';
import { Problem } from '../problem';
import { command, route, type Route } from '../route';
import * as schemas from '../schemas/months';
import { carryOut } from '../two-people';

export const monthRoutes: Route[] = [
  list({
    path: '/v1/ledger/months',
    operationId: 'listMonths',
    summary: 'List the months of the books, open and closed',
    access: 'operator:read',
    item: schemas.Month,
    position: MONTH,
    page: ({ service }, request) => listMonths(service, request),
  }),
  route({
    method: 'get',
    path: '/v1/ledger/months/{month}',
    operationId: 'getMonth',
    summary: "Get a month's figures, and what stands in the way of its close",
    access: 'operator:read',
    response: schemas.MonthDetail,
    handle: async ({ service, params }) => monthOf(service, checked(params.month)),
  }),
  command({
    path: '/v1/ledger/months/{month}/close',
    operationId: 'closeMonth',
    summary: 'Lock a month for ever',
    access: 'operator:ledger',
    idempotencyKey: 'optional',
    body: schemas.NewClose,
    response: schemas.MonthDetail,
    auditedFields: ['accept'],
    async run(call, work) {
      const { service, params, body, actor } = call;
      const month = checked(params.month);
      await carryOut(call, work, async () => {
        const plan = await planClose(service, { ...body, month, actor });
        return plan ? { kind: 'close', plan } : month;
      });
      return monthOf(service, month);
    },
    replay: ({ service, params }) => monthOf(service, checked(params.month)),
  }),
  route({
    method: 'put',
    path: '/v1/ledger/months/{month}/pack',
    operationId: 'requestPack',
    summary: "Have a closed month's pack written, unless it has been",
    access: 'operator:read',
    response: schemas.Pack,
    handle: async ({ service, params }, work) => requestPack(service, checked(params.month), work),
  }),
  route({
    method: 'get',
    path: '/v1/ledger/months/{month}/pack',
    operationId: 'getPack',
    summary: "List the files of a closed month's pack",
    access: 'operator:read',
    response: schemas.Pack,
    handle: async ({ service, params }) => packOf(service.state, checked(params.month)),
  }),
  route({
    method: 'get',
    path: '/v1/ledger/months/{month}/pack/{name}/{part}',
    operationId: 'getPackPart',
    summary: "Get one part of a file of a month's pack",
    access: 'operator:read',
    response: schemas.PackPart,
    async handle({ service, params: { month, name, part } }) {
      const { files } = await packOf(service.state, checked(month));
      if (!/^\d+$/.test(part) || !files.some((file) => file.name === name && Number(part) < file.parts))
        throw new Problem(
          404,
          'part_not_found',
          'The pack has no such file or part. Get the pack to list them.',
        );
      return { text: await openPackBucket(service.setup).get(month, name, Number(part)) };
    },
  }),
];

function checked(month: string): string {
  if (MONTH.test(month)) return month;
  throw new Problem(404, 'month_not_found', 'That is not a month. Write it as 2026-11.');
}
