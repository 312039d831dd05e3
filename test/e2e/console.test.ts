import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type Browser, chromium, type Page } from 'playwright-core';
import {
  balanceOf,
  fundedAccount,
  get,
  KENYAN_WALLET,
  ok,
  post,
  send,
  stack,
  waitFor,
  waitForStatus,
} from '../support/stack';

const CHROMIUM = process.env.CHROMIUM_PATH ?? '/usr/bin/chromium';
const CONSOLE = `${stack.apiUrl}/console`;
const PATIENCE_MS = 120_000;
const HOSTILE = `<img src=x onerror="document.title='run'"><script>alert(1)</script> &amp; {{7*7}}`;

if (existsSync(CHROMIUM)) describe('the console', tests);
else describe.skip(`the console (needs ${CHROMIUM}, or CHROMIUM_PATH)`, tests);

jest.setTimeout(2 * PATIENCE_MS);

function tests() {
  let browser: Browser;
  let page: Page;
  /** Policy violations, uncaught errors and requests to anywhere but the stack. */
  let incidents: string[];
  let unknownPayout, failedRecoveries;

  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const region = (name: string) => page.getByRole('region', { name, exact: true });
  const headed = (text: string) => page.locator('h1', { hasText: text }).waitFor();
  const stuck = ({ id }) => waitForStatus(id, 'compensation_failed', PATIENCE_MS);
  const sent = async (changes: object) => send(await fundedAccount(), changes);

  async function enterKey(key: string) {
    await page.getByLabel('Operator key').fill(key);
    await page.keyboard.press('Enter');
  }

  async function open(place: string, key = stack.operatorKey) {
    await page.goto(`${CONSOLE}#/${place}`);
    await enterKey(key);
    await page.getByRole('navigation', { name: 'Sections' }).waitFor();
  }

  beforeAll(async () => {
    // These take their time to stick, so the tests that need them come last.
    const beneficiary = { ...KENYAN_WALLET, name: `Faith Njeri ${randomUUID()}` };
    unknownPayout = await sent({ simulate: 'payout_unknown', beneficiary });
    failedRecoveries = [await sent({ simulate: 'recovery_down' }), await sent({ simulate: 'recovery_down' })];
    browser = await chromium.launch({
      executablePath: CHROMIUM,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--no-proxy-server',
        `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(CONSOLE).hostname}`,
      ],
    });
  });
  afterAll(() => browser?.close());

  beforeEach(async () => {
    incidents = [];
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on('pageerror', ({ message }) => incidents.push(message));
    page.on('request', (request) => request.url().startsWith(stack.apiUrl) || incidents.push(request.url()));
    await page.exposeFunction('report', (incident: string) => incidents.push(incident));
    await page.addInitScript(
      `addEventListener('securitypolicyviolation', (e) => report(e.effectiveDirective))`,
    );
  });
  afterEach(async () => {
    await page.close();
    expect(incidents).toEqual([]);
  });

  test('signs in an operator and nobody else, at /console/ too, and forgets the key on signing out', async () => {
    await page.goto(`${CONSOLE}/`);
    await enterKey('cp_key_wrong');
    await page.getByRole('alert').getByText('unknown or revoked').waitFor();
    await enterKey(stack.clientKey);
    await page.getByRole('alert').getByText('That is a client key').waitFor();

    await enterKey(` ${stack.operatorKey} `);
    await headed('Transfers');
    await page.reload();
    await button('Sign out').click();

    await headed('Sign in');
    expect(await page.evaluate('sessionStorage.length + localStorage.length + document.cookie.length')).toBe(
      0,
    );
  });

  test('has a policy that stops markup and inline style, and these tests would hear of it', async () => {
    await page.goto(CONSOLE);

    await expect(page.evaluate(`document.body.innerHTML = '<b>markup</b>'`)).rejects.toThrow('TrustedHTML');
    await page.evaluate(`document.body.setAttribute('style', 'display: none')`);

    await waitFor(() => incidents.length === 2);
    expect(incidents.splice(0).sort()).toEqual(['require-trusted-types-for', 'style-src-attr']);
  });

  test('sends a scenario from the sandbox and shows it unwind, each reversal beside its journal', async () => {
    await open('sandbox');
    await page.getByLabel('Amount in EUR').fill('1000.001');
    await button('Send transfer').click();
    await page.getByRole('alert').getByText('EUR has 2 decimals').waitFor();

    await page.getByLabel('Amount in EUR').fill('1000');
    await page.locator('[value=payout_rejected]').check();
    await button('Send transfer').click();
    await headed('Compensated');

    const pairs = await region('Journals').locator('.pair').all();
    expect(await Promise.all(pairs.map((pair) => pair.locator('h3').allTextContents()))).toEqual([
      ['Reserve', 'Undo reserve'],
      ['Swap', 'Undo swap'],
      ['Settle', 'Undo settle'],
      ['Network fee'],
    ]);
    expect(await region('Where the money is').innerText()).toMatch(/1,000\.00\s+It is back in the sender's/);
    const keys = (await get('/v1/keys?limit=200')).data.filter(({ name }) => name === 'console');
    expect(keys.slice(0, 2).map(({ revokedAt }) => revokedAt !== null)).toEqual([true, true]);
  });

  test('keeps hostile names, references, notes and searches as text', async () => {
    const beneficiary = { ...KENYAN_WALLET, name: HOSTILE };
    const { id } = await sent({ simulate: 'screening_review', beneficiary, reference: HOSTILE });
    const { caseId } = await waitFor(
      () => get(`/v1/transfers/${id}`),
      (transfer) => transfer.caseId,
      PATIENCE_MS,
    );
    const markup = () => page.locator('main img, main script').count();

    await open(`transfers?q=${encodeURIComponent(HOSTILE)}`);
    const row = page.locator('tr', { has: page.locator(`[href$="${id}"]`) });
    await row.waitFor();
    expect([await row.locator('bdi').allTextContents(), await markup()]).toEqual([[HOSTILE, HOSTILE], 0]);

    await row.getByRole('link').click();
    await headed(HOSTILE);
    await button('Decline…').click();
    await page.getByLabel('Note').fill(HOSTILE);
    await button('Decline').click();
    await headed('Rejected');
    expect(await markup()).toBe(0);

    await page.goto(`${CONSOLE}#/cases/${caseId}`);
    expect([await region('History').locator('blockquote').textContent(), await markup()]).toEqual([
      HOSTILE,
      0,
    ]);
  });

  test('says when the API cannot be reached, and recovers', async () => {
    await page.route('**/v1/ledger/trial-balance', (route) => route.abort(), { times: 2 });
    await open('books');
    await page.getByRole('alert').getByText('No answer came from the API').waitFor();

    await button('Try again').click();

    await page.getByText('Debits equal credits in every currency.').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test("fits a phone's width on every page", async () => {
    const { id, caseId } = await stuck(unknownPayout);
    await page.setViewportSize({ width: 360, height: 740 });
    await open('transfers');
    const landmarks = {
      transfers: '.rows.transfers',
      [`transfers/${id}`]: '.timeline',
      cases: '.rows.cases',
      [`cases/${caseId}`]: '.saga',
      books: '.tiles',
      sandbox: '.scenarios',
    };

    for (const [place, landmark] of Object.entries(landmarks)) {
      await page.goto(`${CONSOLE}#/${place}`);
      await page.locator(landmark).waitFor();
      expect([place, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([place, 360]);
    }
  });

  test('offers a read-only key no action, and signs it out once it is revoked', async () => {
    const { id, key } = await post('/v1/keys', { role: 'operator', name: 'controller', scopes: ['read'] });
    await open(`cases/${(await stuck(unknownPayout)).caseId}`, key);
    expect(await button('Write off…').isDisabled()).toBe(true);

    await ok('DELETE', `/v1/keys/${id}`);

    await page.getByRole('alert').getByText('Your key was revoked').waitFor();
  });

  test('resolves a stuck transfer by keyboard, once, although the first reply is lost', async () => {
    const { id, accountId, caseId, beneficiary } = await stuck(unknownPayout);
    await open('transfers?status=compensation_failed');
    await page.keyboard.press('/');
    await page.keyboard.type(beneficiary.name);
    await page.keyboard.press('Enter');
    await page.locator('.chips [aria-current][href*=Faith]').waitFor();
    await page.locator('.rows').waitFor();
    await page.keyboard.press('j');
    await page.keyboard.press('Enter');
    await region('Where the money is').getByText('The rail has not said whether it paid').waitFor();

    for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('dialog', { name: 'Confirm paid' }).waitFor();
    const stated = await region('Effect on the books').locator('td').allTextContents();
    expect(stated).toEqual([
      'liability.in_transit.KES',
      '138,286.64',
      '',
      'asset.float.bank.KES',
      '',
      '138,286.64',
    ]);
    await page.route('**/actions', (route) => route.fetch().then(() => route.abort()), { times: 2 });
    await page.keyboard.type("The rail's desk confirms it");
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('dialog').getByText('No answer came from the API').waitFor();
    await page.keyboard.press('Enter');

    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await headed('Completed');
    expect((await get(`/v1/cases/${caseId}`)).history).toMatchObject([
      { action: 'confirm_paid', note: "The rail's desk confirms it" },
    ]);
    expect([await balanceOf(accountId), (await get(`/v1/sandbox/transfers/${id}`)).payoutsPaid]).toEqual([
      '0.00',
      1,
    ]);
  });

  test('retries cases in bulk, and names the one that a colleague has just closed', async () => {
    const [ours, theirs] = await Promise.all(failedRecoveries.map(stuck));
    await open(`transfers/${ours.id}`);
    await button('Heal the partner').click();
    await page.getByText('The partner answers again').waitFor();
    await page.keyboard.type('gc');
    for (const { caseId } of [ours, theirs]) await page.getByLabel(`Select ${caseId}`).check();
    await page.getByText('2 cases selected').waitFor();
    await page.keyboard.press('r');
    await page.getByLabel('Note').fill('The partner is back');
    await post(`/v1/cases/${theirs.caseId}/actions`, { action: 'confirm_recovered', note: 'Seen on chain' });

    await button('Retry 2 cases').click();

    await page.getByText('1 of 2 retried, 1 failed.').waitFor();
    expect(await page.locator('.failures').innerText()).toContain(
      `${theirs.caseId.slice(-6)} The case is closed`,
    );
    await waitForStatus(ours.id, 'compensated', PATIENCE_MS);
    expect(await balanceOf(ours.accountId)).toBe('1000.00');
  });
}
