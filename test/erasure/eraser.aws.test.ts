import { getAccount } from '../../lambdas/accounts/accounts';
import { closeEmptyAccount } from '../../lambdas/accounts/changes';
import { fundingReferenceOf } from '../../lambdas/accounts/funding-reference';
import { eraserHandler } from '../../lambdas/erasure/eraser';
import { ERASURE_JOB } from '../../lambdas/erasure/layout';
import { erasableAccount, requestErasure } from '../../lambdas/erasure/request';
import { dispatch } from '../../lambdas/jobs/dispatcher';
import { accountKey } from '../../lambdas/ledger/balance';
import type { Table } from '../../lambdas/store/table';
import { openService, type Service } from '../../lambdas/transfer/service';
import { entries, eur, openApi, refusal } from '../api/world';
import { openBatchWorld, rowOf } from '../batches/world';
import { enumerateFaults } from '../jobs/enumerate';
import { openBooks } from '../reconciliation/books';
import { single, statementXml } from '../reconciliation/statement-xml';
import { runJob } from '../support/jobs';

const LENA = /Lena|Fischer|Amina|254712345678/;

const itemsOf = async (state: Table) =>
  (await state.scanPage<{ pk: string; sk: string }>({ limit: 5_000 })).items;
const kindsHolding = async (state: Table, personal = LENA) =>
  (await itemsOf(state))
    .filter((item) => personal.test(JSON.stringify(item)))
    .map(({ pk }) => pk.split('#')[0]);
const runEraser = (service: Service, itemsPerPage?: number) => {
  const config = { retentionDays: 1825, ...service.config };
  return runJob(service, ERASURE_JOB, eraserHandler(service.setup, { ...service, config }, itemsPerPage));
};
async function erase(service: Service, id: string) {
  const noRetention = { ...service, config: { ...service.config, retentionDays: 0 } };
  await erasableAccount(noRetention, id);
  await requestErasure(noRetention, id);
}

/** One whose only transfer was cancelled. The note is in an item that does not name the account. */
async function closedAccount() {
  const api = await openApi();
  const { id, accountId } = await api.transfer({ simulate: 'payout_pending', reference: 'For Amina' });
  await api.operator.post(`/v1/transfers/${id}/cancel`, { note: 'Lena rang' });
  await api.runSagas();
  await api.operator.post(`/v1/accounts/${accountId}/withdrawals`, {
    amount: eur('1000'),
    reference: 'To Lena',
  });
  await api.client.post(`/v1/accounts/${accountId}/close`);
  return { ...api, accountId, transferId: id, state: api.service.state };
}

test('an erasure leaves nothing, whatever befalls any call of the request or the job', async () => {
  const { service, setup, accountId } = await closedAccount();
  const { store, state } = service;

  const happened = await enumerateFaults({
    from: {
      store,
      state,
      journals: store.table(setup.tables!.journals),
      partners: store.table(setup.tables!.partners),
    },
    faults: ['reply_lost', 'lost_then_down', 'conflict', 'index_lag'],
    open: (run) => {
      const own = openService({ ...setup, tables: run.tables }, run.store, { start: async () => undefined });
      return {
        jobs: [[ERASURE_JOB, eraserHandler(own.setup, own, 30)]],
        start: () => requestErasure(own, accountId),
        async check() {
          expect(await kindsHolding(run.state)).toEqual([]);
          expect((await getAccount(own, undefined, accountId)).erasure).toBe('done');
        },
      };
    },
  });

  expect(happened.index_lag).toBeGreaterThan(0);
  expect(happened.lost_then_down).toBeGreaterThan(10);
});

test('finds what the indexes do not list yet', async () => {
  const { service, state, accountId } = await closedAccount();
  await erase(service, accountId);
  const query = state.query.bind(state);
  jest.spyOn(state, 'query').mockImplementation(async (asked) => (asked.index ? [] : query(asked)));

  await runEraser(service, 5);

  expect(await kindsHolding(state)).toEqual([]);
});

test('erases again what a slow writer puts back behind the scan', async () => {
  const { service, state, accountId } = await closedAccount();
  const event = (await itemsOf(state)).find(
    (item) => item.pk.startsWith('event#') && LENA.test(JSON.stringify(item)),
  )!;
  await erase(service, accountId);
  const commit = service.store.commit.bind(service.store);
  let isPutBack = false;
  jest.spyOn(service.store, 'commit').mockImplementation(async (build) => {
    const outcome = await commit(build);
    if (
      !isPutBack &&
      (await build())[0]!.action.Update?.Key?.pk === event.pk &&
      (await kindsHolding(state)).every((kind) => kind !== 'event')
    ) {
      isPutBack = true;
      await commit(() => [state.put(event)]);
    }
    return outcome;
  });

  await runEraser(service, 1);

  expect([isPutBack, await kindsHolding(state)]).toEqual([true, []]);
});

test('an erasure that keeps finding data is reported as late, even if each pass takes several turns', async () => {
  const { service, state, clock, accountId } = await closedAccount();
  const items = await itemsOf(state);
  const event = items.find((item) => item.pk.startsWith('event#') && LENA.test(JSON.stringify(item)))!;
  await erase(service, accountId);
  const scanPage = state.scanPage.bind(state);
  const slowScan = jest.spyOn(state, 'scanPage').mockImplementation(async (page) => {
    if (!page.after) await service.store.commit(() => [state.put(event)]);
    clock.advance(451_000);
    return scanPage(page);
  });
  const turn = eraserHandler(service.setup, service, Math.ceil(items.length * 0.75));
  const late = [];

  for (let turns = 0; turns < 14; turns++, clock.advance(300_000)) {
    await turn().catch(() => undefined);
    late.push((await dispatch(service, [ERASURE_JOB], async () => {})).length > 0);
  }

  expect(late.slice(0, 10)).not.toContain(true);
  expect(late.slice(10)).not.toContain(false);
  slowScan.mockRestore();
  await runEraser(service);
  expect(await kindsHolding(state)).toEqual([]);
});

test('an account that is asked for again during its last pass is read once more', async () => {
  const { service, state, clock, operator, accountId } = await closedAccount();
  await erase(service, accountId);
  const scanPage = state.scanPage.bind(state);
  let passes = 0;
  jest.spyOn(state, 'scanPage').mockImplementation(async (page) => {
    const read = await scanPage(page);
    clock.advance(1);
    if (++passes === 2) await operator.post(`/v1/accounts/${accountId}/erase`, { note: 'Lena asked again' });
    return read;
  });

  await runEraser(service);

  expect(await kindsHolding(state)).toEqual([]);
});

test('an erasure waits for a batch that is being sent', async () => {
  const { service, clock, client, operator, ...world } = await openBatchWorld();
  const account = await world.fundedAccount();
  await world.submitted(account, [rowOf(777)]);
  const everything = { amount: eur(await world.balanceOf(account)), reference: 'All of it' };
  await operator.post(`/v1/accounts/${account}/withdrawals`, everything);
  await closeEmptyAccount(service, account, 'ops');
  const erasure = async () => (await client.get(`/v1/accounts/${account}`)).erasure;

  await expect(erase(service, account)).rejects.toMatchObject({ code: 'transfer_under_way' });
  // As if the index had not listed the batch yet.
  await requestErasure(service, account);
  await expect(runEraser(service)).rejects.toThrow('a batch under way');
  expect(await erasure()).toBe('under_way');

  await world.send();
  clock.advance(300_000);
  // The sender has stored why it refused the row.
  await expect(runEraser(service)).rejects.toThrow('personal data');
  clock.advance(300_000);
  await runEraser(service);
  expect([await erasure(), await kindsHolding(service.state, /Worker 777/)]).toEqual(['done', []]);
});

test('finishes an erasure that the last release had half done, unasked', async () => {
  const { service, state, accountId } = await closedAccount();
  const begun = { expression: 'SET erasure = :erasure', values: { ':erasure': 'under_way' } };
  await service.store.commit(() => [
    state.update(accountKey(accountId), begun),
    state.put({ pk: 'erasures', sk: accountId, at: 1 }),
    state.put({
      pk: 'erasures',
      sk: 'pass',
      accountIds: [accountId],
      after: { pk: 'saga#', sk: 'terms' },
      at: 1,
    }),
  ]);

  await dispatch(service, [ERASURE_JOB], () => runEraser(service));

  expect(await kindsHolding(state)).toEqual([]);
  expect((await getAccount(service, undefined, accountId)).erasure).toBe('done');
});

test('asking again erases a note that was written after the erasure', async () => {
  const { service, state, operator, accountId } = await closedAccount();
  await erase(service, accountId);
  await runEraser(service);
  await operator.post(`/v1/accounts/${accountId}/erase`, { note: 'Lena asked again' });
  expect(await kindsHolding(state)).toEqual(['audit']);

  await runEraser(service);

  expect(await kindsHolding(state)).toEqual([]);
});

test("erases the people in an account's batches and drafts, and keeps the outcomes", async () => {
  const world = await openBatchWorld();
  const account = await world.fundedAccount();
  const row = rowOf(777, { reference: 'For Zawadi' });
  const id = await world.submitted(account, [row], { name: "Zawadi's leave" });
  await world.draft(account, [row]);
  await world.send();
  await world.operator.post(`/v1/accounts/${account}/withdrawals`, {
    amount: eur(await world.balanceOf(account)),
    reference: 'All of it',
  });
  await world.client.post(`/v1/accounts/${account}/close`);

  await erase(world.service, account);
  await runEraser(world.service);

  expect(await kindsHolding(world.service.state, /Zawadi|Worker 777|712300778|"fingerprints":\["/)).toEqual(
    [],
  );
  expect(await world.statusesOf(id)).toEqual(['paid']);
});

test('a note that would put a person into a journal is refused', async () => {
  const { operator, transfer } = await openApi();
  const { id, accountId, receive } = await transfer();
  const post = (note: string) =>
    operator.call('POST', '/v1/ledger/journals', {
      entries: entries('asset.float.bank.EUR', `liability.customer.${accountId}.EUR`, '1.00'),
      note,
    });
  const giveBack = (reason: string) =>
    operator.call('POST', `/v1/transfers/${id}/returns`, { amount: receive, reason });

  expect(await post('Goodwill for LENA  FISCHER.')).toMatchObject(
    refusal(422, 'note_names_customer', 'note'),
  );
  for (const reason of ['Amina Wanjiru has left', '+254 712 345 678 is barred', 'Lena Fischer rang'])
    expect(await giveBack(reason)).toMatchObject(refusal(422, 'note_names_customer', 'reason'));
  expect([(await post(`Goodwill for ${accountId}`)).status, (await giveBack('AC04')).status]).toEqual([
    201, 202,
  ]);
});

test("a late return is not refused for the word that stands in an erased customer's name", async () => {
  const { service, operator, client, transfer } = await openApi();
  const { id, accountId, receive } = await transfer();
  const { balance } = await client.get(`/v1/accounts/${accountId}`);
  if (/[1-9]/.test(balance.amount))
    await operator.post(`/v1/accounts/${accountId}/withdrawals`, { amount: balance, reference: 'The rest' });
  await client.post(`/v1/accounts/${accountId}/close`);
  await erase(service, accountId);
  await runEraser(service);

  const reason = 'It came back after the account was erased';
  const reply = await operator.call('POST', `/v1/transfers/${id}/returns`, { amount: receive, reason });

  expect(reply).toMatchObject({ status: 202 });
});

describe("a statement's credit for a closed account", () => {
  async function openWithClosedAccount() {
    const books = await openBooks();
    const { id } = await books.newAccount('Zephyrine Quill');
    await closeEmptyAccount(books.service, id, 'ops');
    const importCredit = (text = fundingReferenceOf(id)) => {
      const credit = single(25_000, { text: `Quill ${text}`, payer: 'Zephyrine Quill' }, { bankRef: 'B1' });
      return books.importing(statementXml({ entries: [credit] }));
    };
    const eraseIt = () => erase(books.service, id).then(() => runEraser(books.service));
    return {
      ...books,
      id,
      importCredit,
      eraseIt,
      traces: () => kindsHolding(books.service.state, /Zephyrine|Quill/i),
    };
  }

  test('loses its payer, stays open for a person, and does not get the name back from another import', async () => {
    const books = await openWithClosedAccount();
    await books.importCredit();
    expect((await books.traces()).sort()).toEqual(['account', 'bank-entry', 'case']);

    await books.eraseIt();
    expect(await books.traces()).toEqual([]);
    await books.importCredit();

    expect(await books.traces()).toEqual([]);
    expect(await books.openCases()).toMatchObject([{ details: { bankRef: 'B1', accountId: books.id } }]);
  });

  test('loses its payer if it quotes another account too', async () => {
    const books = await openWithClosedAccount();
    await books.importCredit(`${fundingReferenceOf(books.id)} ${books.fundingReference}`);

    await books.eraseIt();

    expect(await books.traces()).toEqual([]);
  });

  test('stores no payer if it arrives after the erasure', async () => {
    const books = await openWithClosedAccount();
    await books.eraseIt();

    await books.importCredit();

    expect([await books.traces(), await books.openReasons()]).toEqual([[], ['unmatched_credit']]);
  });
});
