import { listEvents } from '../../events/list';
import { list } from '../list';
import type { Route } from '../route';
import { eventFilters, TransferEvent } from '../schemas/events';

export const eventRoutes: Route[] = [
  list({
    path: '/v1/events',
    operationId: 'listEvents',
    summary: 'List events: one for each review, compensation, ending and deposit',
    access: 'both:read',
    filters: eventFilters,
    item: TransferEvent,
    page: ({ service, tenant, query }, request) => listEvents(service.state, { ...query, tenant }, request),
  }),
];
