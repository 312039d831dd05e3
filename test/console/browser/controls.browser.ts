import { createKey } from '../../../lambdas/api/keys';
import { fund } from './books';
import { describeInBrowser } from './chromium';
import { askForJournal, controls, tripBreaker } from './controls';
import { openConsole } from './world';

describeInBrowser('controls in the console', () => {
  const { ui, signIn, button, region, headed } = openConsole({ controls });

  test('a second person approves a journal, which is then in the books', async () => {
    await askForJournal(ui);
    const { key } = await createKey(ui.world.service, {
      name: 'ops-bo',
      role: 'operator',
      scopes: ['read', 'approve'],
    });
    await signIn('approvals', key);
    await ui.page
      .getByRole('row', { name: /Top up for March/ })
      .getByRole('link')
      .click();

    await ui.page.getByLabel('Note').fill('The bank has it');
    await button('Approve').click();

    await headed('Approved');
    expect((await ui.api.ledger.trialBalance()).accounts).toContainEqual(
      expect.objectContaining({ account: 'asset.float.bank.EUR', balance: '25000.00' }),
    );
  });

  test('a transfer says that it waits for a pause, and Treasury reopens just its corridor', async () => {
    await fund(ui, 'asset.float.bank.KES', '900000');
    await fund(ui, 'asset.float.chain.USDC', '20000');
    const paused = await ui.world.accept();
    await tripBreaker(ui);
    await paused.run();
    await signIn(`transfers/${paused.id}`);
    expect(await region('What it waits for').innerText()).toMatch(/paused[^]*Deadline: 20/);
    await ui.page.getByRole('link', { name: 'Treasury' }).click();
    await region('Breaker of sandbox_rail').getByText('2 payouts in a row failed').waitFor();

    await button('Reopen EUR-KES').click();

    await button('Reopen EUR-KES').waitFor({ state: 'detached' });
    const open = (await ui.api.corridors.list().all()).filter(({ paused }) => !paused);
    expect(open.map(({ id }) => id)).toEqual(['EUR-KES']);
  });
});
