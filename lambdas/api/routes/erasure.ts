import { getAccount } from '../../accounts/accounts';
import { erasableAccount, requestErasure } from '../../erasure/request';
import { command, type Route } from '../route';
import { Account, NewErasure } from '../schemas/accounts';
import { carryOut } from '../two-people';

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
      const {
        service,
        params: { id },
        body: { note },
      } = call;
      await carryOut(call, work, async () => {
        const { erasure, closedAt, holder } = await erasableAccount(service, id);
        if (erasure) return (await requestErasure(service, id, work)).id;
        return { kind: 'erasure', accountId: id, closedAt, holder: holder.name, note };
      });
      return getAccount(service, undefined, id);
    },
    replay: ({ service }, id) => getAccount(service, undefined, id),
  }),
];
