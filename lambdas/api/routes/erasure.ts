import { getAccount } from '../../accounts/accounts';
import { erasableAccount, requestErasure } from '../../erasure/request';
import { command, type Route } from '../route';
import { Account, NewErasure } from '../schemas/accounts';
import { requireApproval } from '../two-people';

export const erasureRoutes: Route[] = [
  command({
    path: '/v1/accounts/{id}/erase',
    operationId: 'eraseAccount',
    summary: "Erase a closed account's personal data, once its retention period is over",
    access: 'operator:cases',
    idempotencyKey: 'optional',
    body: NewErasure,
    status: 202,
    response: Account,
    async run(call, work) {
      const { id, erasure, closedAt } = await erasableAccount(call.service, call.params.id);
      if (!erasure) {
        requireApproval(call, () => ({
          summary: `Erase the holder of ${id}, closed at ${closedAt}, and the people and references in its transfers.`,
          risk: 'It cannot be undone. Check that no authority has asked for these records to be kept.',
        }));
      }
      return requestErasure(call.service, id, work);
    },
    replay: ({ service }, id) => getAccount(service, undefined, id),
  }),
];
