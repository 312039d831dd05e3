import { Deliveries, type Delivery } from '../../events/deliveries';
import { type Endpoint, Endpoints } from '../../events/endpoints';
import { isoTime } from '../../time/dates';
import type { Service } from '../../transfer/service';
import { list } from '../list';
import { type Call, command, route, type Route, type Shown } from '../route';
import * as schemas from '../schemas/events';

type EndpointCall = Pick<Call<'{id}', 'client'>, 'service' | 'tenant' | 'params'>;

const endpoints = ({ store, state }: Service): Endpoints => new Endpoints(store, state);
const deliveries = ({ store, state }: Service): Deliveries => new Deliveries(store, state);

export const webhookRoutes: Route[] = [
  command({
    path: '/v1/webhook-endpoints',
    operationId: 'createWebhookEndpoint',
    summary: 'Create a webhook endpoint, whose signing secret is shown once',
    access: 'client',
    idempotencyKey: 'optional',
    body: schemas.NewWebhookEndpoint,
    status: 201,
    response: schemas.CreatedWebhookEndpoint,
    async run({ service, tenant, body, options }, work) {
      const rules = { allowLoopback: options.allowLoopbackWebhooks };
      const endpoint = await endpoints(service).create(tenant, body.url, rules, work);
      return { ...shownEndpoint(endpoint), secret: endpoint.secret };
    },
    replay: async ({ service, tenant }, id) => shownEndpoint(await endpoints(service).get(tenant, id)),
  }),
  list({
    path: '/v1/webhook-endpoints',
    operationId: 'listWebhookEndpoints',
    summary: 'List webhook endpoints',
    access: 'client',
    item: schemas.WebhookEndpoint,
    async page({ service, tenant }, request) {
      const page = await endpoints(service).page(tenant, request);
      return { ...page, items: page.items.map(shownEndpoint) };
    },
  }),
  route({
    method: 'delete',
    path: '/v1/webhook-endpoints/{id}',
    operationId: 'deleteWebhookEndpoint',
    summary: 'Delete a webhook endpoint, and drop what it has yet to receive',
    access: 'client',
    response: schemas.WebhookEndpoint,
    async handle(call) {
      const endpoint = await endpointOf(call);
      await endpoints(call.service).delete(endpoint);
      return shownEndpoint(endpoint);
    },
  }),
  list({
    path: '/v1/webhook-endpoints/{id}/deliveries',
    operationId: 'listWebhookDeliveries',
    summary: "List an endpoint's deliveries, with their attempts",
    access: 'client',
    filters: schemas.deliveryFilters,
    item: schemas.WebhookDelivery,
    async page(call, request) {
      const page = await deliveries(call.service).list(await endpointOf(call), call.query.status, request);
      return { ...page, items: page.items.map(shownDelivery) };
    },
  }),
  command({
    path: '/v1/webhook-endpoints/{id}/deliveries/{deliveryId}/redeliver',
    operationId: 'redeliverWebhook',
    summary: 'Send a delivery again, with a new round of retries',
    access: 'client',
    idempotencyKey: 'optional',
    status: 202,
    response: schemas.WebhookDelivery,
    async run(call, work) {
      const endpoint = await endpointOf(call);
      return shownDelivery(await deliveries(call.service).redeliver(endpoint, call.params.deliveryId, work));
    },
    replay: async (call, id) => shownDelivery(await deliveries(call.service).get(await endpointOf(call), id)),
  }),
];

function endpointOf({ service, tenant, params }: EndpointCall): Promise<Endpoint> {
  return endpoints(service).get(tenant, params.id);
}

function shownEndpoint({ id, url, status, createdAt }: Endpoint): Shown<typeof schemas.WebhookEndpoint> {
  return { id, url, status, createdAt };
}

function shownDelivery(delivery: Delivery): Shown<typeof schemas.WebhookDelivery> {
  const { id, endpointId, event, status, attempts, nextAttemptAt } = delivery;
  return {
    id,
    endpointId,
    event,
    status,
    attempts: attempts.map(({ httpStatus = null, error = null, ...made }) => ({
      ...made,
      httpStatus,
      error,
    })),
    nextAttemptAt: nextAttemptAt === undefined ? null : isoTime(nextAttemptAt),
  };
}
