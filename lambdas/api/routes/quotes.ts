import { createQuote, getQuote, getReplayedQuote, type Quote } from '../../pricing/quotes';
import { command, route, type Route, type Shown } from '../route';
import * as schemas from '../schemas/transfers';

export const quoteRoutes: Route[] = [
  command({
    path: '/v1/quotes',
    operationId: 'createQuote',
    summary: 'Fix the price of one transfer',
    access: 'client',
    idempotencyKey: 'optional',
    body: schemas.NewQuote,
    status: 201,
    response: schemas.Quote,
    run: async ({ service, tenant, body }, work) => shown(await createQuote(service, tenant, body, work)),
    replay: async ({ service }, id) => shown(await getReplayedQuote(service, id)),
  }),
  route({
    method: 'get',
    path: '/v1/quotes/{id}',
    operationId: 'getQuote',
    summary: 'Get a quote',
    access: 'client',
    response: schemas.Quote,
    handle: async ({ service, tenant, params }) => shown(await getQuote(service, tenant, params.id)),
  }),
];

function shown({ id, corridorId, price, expiresAt, transferId }: Quote): Shown<typeof schemas.Quote> {
  const { send, fee, rate, receive } = price;
  return {
    id,
    corridorId: corridorId ?? `${send.currency}-${receive.currency}`,
    send,
    fee,
    rate,
    receive,
    expiresAt,
    transferId: transferId ?? null,
  };
}
