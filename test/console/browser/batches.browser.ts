import { readFileSync } from 'node:fs';
import { addRows, createBatch } from '../../../lambdas/batches/draft';
import { senderHandler } from '../../../lambdas/batches/sender';
import { commitPlan, planSubmission } from '../../../lambdas/batches/submit';
import { runExecution } from '../../api/sagas';
import { openConsole } from './world';

const { ui, signIn, button, dialog, region, headed, refresh } = openConsole();

test('follows a batch, sends its refunded row again, cancels the rest and saves the results', async () => {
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
    await planSubmission(service, draft, { version: draft.version, rowCount: 3 }, 'acme-server'),
  );
  async function send() {
    await senderHandler(service.setup, service)({ batchId: id });
    for (const { transferId } of await ui.api.batches.rows(id).all()) {
      const { record } = await service.sagas.get(transferId!);
      if (!record.ending)
        await runExecution(service.setup, service, { id: record.id, epoch: record.epoch, completed: [] });
    }
  }
  await send();

  await signIn('batches');
  await ui.page.getByRole('link', { name: 'December' }).click();
  await headed('December');
  await region('Progress').getByText('1 of 3 rows paid').waitFor();
  await ui.page.getByRole('row', { name: /<b>Peter<\/b>.*Refunded/ }).waitFor();

  await button('Send refunded rows again…').click();
  await dialog()
    .getByText(/1 row would pay KES 1,500/)
    .waitFor();
  await button('Send them').click();
  await ui.page.getByRole('row', { name: /Peter.*Queued/ }).waitFor();

  await button('Cancel unpaid rows…').click();
  await button('Cancel them').click();
  await dialog().waitFor({ state: 'detached' });
  await send();
  await refresh();
  await ui.page.getByRole('row', { name: /Zoë.*Refunded/ }).waitFor();

  const [download] = await Promise.all([
    ui.page.waitForEvent('download'),
    button('Download results').click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /Amina.*,paid,.*\r\n.*Peter.*,refunded,.*\r\n.*Zoë.*,refunded,/,
  );
});
