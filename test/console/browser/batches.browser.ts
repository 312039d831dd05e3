import { readFileSync } from 'node:fs';
import { sentBatch } from './batch';
import { describeInBrowser } from './chromium';
import { openConsole } from './world';

describeInBrowser('a batch in the console', () => {
  const { ui, signIn, button, dialog, region, headed, refresh } = openConsole();

  test('follows a batch, sends its refunded row again, cancels the rest and saves the results', async () => {
    const { send } = await sentBatch(ui);

    await signIn('batches');
    await ui.page.getByRole('row', { name: /December.*1 unpaid/ }).waitFor();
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
});
