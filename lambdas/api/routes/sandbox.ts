import { SandboxControls, type SandboxCounts as Counts } from '../../partners/sandbox/controls';
import { statusOf } from '../../saga/record';
import { commitAlone } from '../../store/unit-of-work';
import type { Service } from '../../transfer/service';
import { getTransfer } from '../../transfer/transfers';
import { command, route, type Route } from '../route';
import { SandboxAction, SandboxCounts } from '../schemas/sandbox';

export const sandboxRoutes: Route[] = [
  route({
    method: 'get',
    path: '/v1/sandbox/transfers/{id}',
    operationId: 'getSandboxCounts',
    summary: "Count what the sandbox partners' own books hold for a transfer",
    access: 'operator:read',
    response: SandboxCounts,
    handle: ({ service, params }) => countsOf(service, params.id),
  }),
  command({
    path: '/v1/sandbox/transfers/{id}/actions',
    operationId: 'actInSandbox',
    summary: 'Pay or reject a pending payout, or heal a partner',
    access: 'operator:cases',
    idempotencyKey: 'optional',
    body: SandboxAction,
    status: 202,
    response: SandboxCounts,
    async run({ service, params: { id }, body }, work) {
      await getTransfer(service, undefined, id);
      await controlsOf(service).act(id, body.action);
      const transfer = await service.sagas.get(id);
      // A stuck transfer waits for a person: healing its partner must leave the case open for a retry.
      if (statusOf(transfer.record) !== 'compensation_failed') await service.control.nudge(transfer);
      // A partner's books take no part in our transactions, so the claim follows. Each action is safe to repeat.
      await commitAlone(service.store, work, id);
      return controlsOf(service).counts(id);
    },
    replay: ({ service }, id) => countsOf(service, id),
  }),
];

async function countsOf(service: Service, id: string): Promise<Counts> {
  await getTransfer(service, undefined, id);
  return controlsOf(service).counts(id);
}

function controlsOf({ adapters, store }: Service): SandboxControls {
  return new SandboxControls(adapters, store.clock);
}
