import { openSeals } from '../../ledger/seals/seals';
import { list } from '../list';
import { invalidRequest } from '../problem';
import type { Route } from '../route';
import { Seal, sealFilters } from '../schemas/seals';

export const sealRoutes: Route[] = [
  list({
    path: '/v1/ledger/seals',
    operationId: 'listSeals',
    summary: 'List the seals of a range of UTC days, oldest first',
    access: 'operator:read',
    filters: sealFilters,
    item: Seal,
    position: /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])$/,
    page({ service, query: { from, to } }, request) {
      if (from && to && from > to) throw invalidRequest([{ field: 'from', message: 'must not be after to' }]);
      return openSeals(service.setup).list({ from, to }, request);
    },
  }),
];
