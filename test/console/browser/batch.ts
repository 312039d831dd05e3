import { addRows, createBatch } from '../../../lambdas/batches/draft';
import { senderHandler } from '../../../lambdas/batches/sender';
import { planSubmission } from '../../../lambdas/batches/plan';
import { commitPlan } from '../../../lambdas/batches/submit';
import { runExecution } from '../../api/sagas';
import type { ConsoleWorld } from './world';

/** A batch with a paid, a refunded and a pending row. `send` runs the sender and the sagas again. */
export async function sentBatch(ui: ConsoleWorld) {
  const { service } = ui.world;
  const [accountId, tenant] = [await ui.world.fundedAccount(), 'demo'];
  const names = ['Amina Wanjiru', '<b>Peter</b>', 'Zoë Achieng'];
  const rows = ([undefined, 'payout_rejected', 'payout_pending'] as const).map((simulate, at) => ({
    beneficiary: { type: 'mobile_money', name: names[at]!, phone: `071234567${at}` },
    amount: '1500',
    simulate,
  }));
  const { id } = await createBatch(service, tenant, {
    accountId,
    name: 'December',
    amountsIn: 'KES',
    receiveCurrency: 'KES',
  });
  const draft = await addRows(service, tenant, id, rows);
  await commitPlan(
    service,
    await planSubmission(service, draft, { version: draft.version, rowCount: 3 }),
    'acme-server',
  );
  async function send() {
    for (const job of [accountId, id]) await senderHandler(service.setup, service)({ id: job });
    for (const { transferId } of await ui.api.batches.rows(id).all()) {
      const { record } = await service.sagas.get(transferId!);
      if (!record.ending)
        await runExecution(service.setup, service, { id: record.id, epoch: record.epoch, completed: [] });
    }
  }
  await send();
  return { id, send };
}
