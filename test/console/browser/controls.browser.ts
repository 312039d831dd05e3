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

  test('a repeat must be confirmed, and a stale request cannot be approved', async () => {
    const { key } = await createKey(ui.world.service, {
      name: 'ops-cy',
      role: 'operator',
      scopes: ['read', 'approve'],
    });
    const force = (note: string) =>
      ui.api.rates.set({ rates: [{ from: 'EUR', to: 'KES', rate: '160' }], force: true, note }).then(
        () => '',
        ({ approvalId }) => approvalId,
      );
    const [first, second] = [await force('The market moved'), await force('Again')];
    await signIn(`approvals/${first}`, key);
    await ui.page.getByLabel('Note').fill('Checked');
    expect(await region('Effect').innerText()).toMatch(/EUR\/KES to 160 from 139.7994[^]*The market moved/);
    expect(await button('Approve').isDisabled()).toBe(true);

    await ui.page.getByLabel('This one is wanted too').check();
    await button('Approve').click();
    await headed('Approved');

    await ui.page.evaluate((id) => (location.hash = location.hash.replace(/apr_\w+/, id)), second);
    await region('Decision').getByText('EUR/KES has since been set to 160').waitFor();
    expect(await button('Approve').count()).toBe(0);
  });

  test('a transfer lists the return that waits for approval', async () => {
    await fund(ui, 'asset.float.bank.KES', '900000');
    await fund(ui, 'asset.float.chain.USDC', '20000');
    const paid = await ui.world.accept();
    await paid.run();
    const { receive: amount } = await ui.api.transfers.get(paid.id);
    await expect(ui.api.transfers.return(paid.id, { amount, reason: 'Closed' })).rejects.toThrow(
      'second person',
    );

    await signIn(`transfers/${paid.id}`);

    expect(await region('Approvals').innerText()).toMatch(/Asked by .* Pending[^]*Reverses the payout/);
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
