import { openAccount } from '../../../lambdas/accounts/accounts';
import { entries as entriesOf } from '../../api/world';
import { camt053 } from '../../partners/sepa/bank-files';
import { daysAgo, EUR_FLOAT, withBankAccounts } from './books';
import { describeInBrowser } from './chromium';
import { openConsole } from './world';

describeInBrowser("the controller's page", () => {
  const { ui, signIn, region, button, dialog, confirm, headed, previewed } = openConsole();
  const float = () => region(`Reconciliation of ${EUR_FLOAT}`);
  const item = (list: string, text: string) =>
    ui.page.getByRole('list', { name: list, exact: true }).getByRole('listitem').filter({ hasText: text });
  const tick = (list: string, text: string) => item(list, text).getByRole('checkbox').check();
  const statement = (...bookings: Parameters<typeof camt053>[0]) =>
    camt053(bookings, { day: daysAgo(3), opening: '0.00' });

  async function upload(name: string, content: string, outcome: string) {
    await ui.page
      .getByLabel('Statement files')
      .setInputFiles({ name, mimeType: 'text/xml', buffer: Buffer.from(content) });
    await button('Upload').click();
    await item('Newest files', name).getByText(outcome, { exact: true }).waitFor();
  }

  beforeEach(() => withBankAccounts(ui));

  test('a float is reconciled by uploading, booking, posting and linking, and a link can be undone', async () => {
    const { id: accountId } = await openAccount(ui.world.service, {
      tenant: 'demo',
      currency: 'EUR',
      holder: { name: 'Lena' },
    });
    await signIn('books?view=floats');
    await upload('invoice.pdf', '%PDF', 'Unreadable');
    await upload(
      'march.xml',
      statement({ amount: '250.00', remittance: '&lt;b>Lena' }, { amount: '-12.00', remittance: 'Card' }),
      'Read',
    );
    await float().getByText('Entries to book').waitFor();
    expect(await float().innerText()).toMatch(
      /Outside balance\s+EUR 238\.00[^]*ledger\s+EUR 0\.00[^]*Left over\s+EUR 0\.00/,
    );
    expect(await item('Unlinked entries', '<b>Lena').innerText()).toContain('3 days old');

    await float().getByRole('button', { name: 'Post a journal…' }).click();
    await dialog().getByLabel('Amount in EUR').fill('12');
    await dialog().getByLabel('On', { exact: true }).fill(daysAgo(3));
    await dialog().getByLabel('Ledger account').fill('expense.bank_charge.EUR');
    expect(await previewed()).toContain(`${EUR_FLOAT} -12.00`);
    await confirm('Post');
    await tick('Unlinked entries', '<b>Lena');
    await tick('Unlinked journals', '12.00');
    if (process.env.SCREENSHOTS)
      await ui.page.screenshot({ path: `${process.env.SCREENSHOTS}/bank.png`, fullPage: true });
    await float().getByRole('button', { name: 'Link…', exact: true }).click();
    await dialog().getByLabel('Note').fill('Wrong pair');
    await button('Link').click();
    await dialog().getByRole('alert').getByText('250.00').waitFor();
    await button('Back').click();

    await item('Unlinked entries', '<b>Lena').getByRole('checkbox').uncheck();
    await tick('Unlinked entries', 'Card');
    await float().getByRole('button', { name: 'Link…', exact: true }).click();
    await confirm('Link');
    await tick('Unlinked entries', '<b>Lena');
    await float().getByRole('button', { name: 'Book…' }).click();
    await dialog().getByLabel('Account', { exact: true }).fill(accountId);
    await region('Effect on the books').waitFor();
    await confirm('Book');
    await float().getByText('Reconciled', { exact: true }).waitFor();
    expect((await ui.api.accounts.get(accountId)).balance.amount).toBe('250.00');

    await float().getByText('Show linked entries').click();
    await tick('Linked entries', 'Card');
    await float().getByRole('button', { name: 'Unlink…' }).click();
    await confirm('Unlink');
    await tick('Unlinked journals', '12.00');
    await float().getByRole('button', { name: 'Reverse…' }).click();
    await region('Effect on the books').waitFor();
    await confirm('Reverse');
    await item('Unlinked journals', '12.00').waitFor({ state: 'detached' });

    await ui.page.getByRole('link', { name: 'Close a month' }).click();
    await ui.page.getByRole('navigation', { name: 'Months' }).waitFor();
  });

  test("a case's remedy is followed on its own page", async () => {
    const content = statement(
      { amount: '7.00', remittance: 'Interest' },
      { amount: '-3.00', remittance: 'Card' },
    );
    await ui.api.bankFiles.wait((await ui.api.bankFiles.upload(Buffer.from(content), { name: 'a.xml' })).id);
    const entries = await ui.api.bankEntries.list({ status: 'unlinked' }).all();
    const [interest, card] = ['Interest', 'Card'].map((text) =>
      entries.find((entry) => entry.text === text)!,
    );
    const { id: journalId } = await ui.api.ledger.post({
      entries: entriesOf('expense.bank_charge.EUR', EUR_FLOAT, '3.00'),
      note: 'Fee',
    });

    await signIn(`cases/${interest!.caseId}`);
    await button('Book…').click();
    await dialog().getByLabel('Book it to').selectOption('ledger');
    await dialog().getByLabel('Ledger account', { exact: true }).fill('equity.capital.EUR');
    await region('Effect on the books').waitFor();
    await confirm('Book');
    await headed('Closed');

    await ui.page.goto(`${ui.url}/console#/cases/${card!.caseId}`);
    await button('Resolve…').click();
    await dialog().getByLabel('Journal that already books it').fill(journalId);
    await dialog().getByText('is linked with').waitFor();
    await confirm('Resolve');
    expect((await ui.api.bankEntries.get(card!.id)).link).toMatchObject({ journalIds: [journalId] });
  });
});
