import { policyOf } from '../../lambdas/controls/policy';
import { readStatements } from '../../lambdas/reconciliation/camt053';
import { identify } from '../../lambdas/reconciliation/identity';
import { importStatement } from '../../lambdas/reconciliation/import';
import { MAX_BATCH_LINES } from '../../lambdas/reconciliation/statement';
import { type Api, eur, NEW_ACCOUNT, openApi, refusal } from '../api/world';
import { openControlled } from '../controls/world';
import { camt053 } from '../partners/sepa/bank-files';
import { describeWithPublicFiles, sample, sampleNames } from '../partners/iso20022/public-files';
import { openBooks } from './books';

let api: Api;
beforeAll(async () => void (api = await openApi()));

const put = (path: string, body: object) => api.operator.ok('PUT', path, body);
const read = async (xml: string) => (await readStatements([Buffer.from(xml)]))[0]!;
const importing = (statement: Parameters<typeof importStatement>[1], revised?: boolean, by = api.operator) =>
  importStatement(
    {
      register: (summary) => by.ok('PUT', '/v1/statements', { summary, revised }),
      reconcile: async (id, lines) => (await by.ok('PUT', `/v1/statements/${id}/lines`, { lines })).results,
    },
    statement,
  );

async function deposit(amount: string, reference: string) {
  const { id } = await api.client.post('/v1/accounts', NEW_ACCOUNT);
  return api.operator.post(`/v1/accounts/${id}/deposits`, { amount: eur(amount), reference });
}

/** The path for the lines of a new statement, and a line of it. */
async function registered(id: string) {
  const { summary, lines } = identify(await read(camt053([{ amount: '5.00', bankRef: id }], { id })));
  const { statementId } = await put('/v1/statements', { summary });
  return { path: `/v1/statements/${statementId}/lines`, line: lines[0]! };
}

test('refuses another statement under a known id, until it is called revised', async () => {
  const first = await read(camt053([{ amount: '1.00' }], { id: 'TWICE' }));
  const second = await read(camt053([{ amount: '2.00' }], { id: 'TWICE' }));
  await importing(first);
  await expect(importing(second)).rejects.toThrow('statement_differs');
  expect((await importing(second, true)).breaks).toMatchObject([
    { reason: 'statement_revised' },
    { reason: 'unmatched_credit', entry: 1 },
  ]);
});

test('takes a full batch of the longest lines that the reader can give', async () => {
  const { path, line } = await registered('LONG');
  const [id, text] = ['€'.repeat(35), '€'.repeat(140)];
  const longest = { paymentRef: id, bankRef: id, returnReason: id, references: Array(4).fill(text) };
  const lines = Array.from({ length: MAX_BATCH_LINES }, (_, index) => ({
    ...{ ...line, ...longest, amount: '999999999999999999.99999' },
    occurrence: index + 1,
    copy: index + 1,
  }));
  expect((await put(path, { lines })).results).toHaveLength(MAX_BATCH_LINES);
  const tooMany = await api.operator.call('PUT', path, { lines: [...lines, line] });
  expect(tooMany).toMatchObject(refusal(400, 'invalid_request', 'lines'));
});

test('knows a line again however its amount is spelled', async () => {
  const { path, line } = await registered('SPELLED');
  await deposit('5.00', 'SPELLED');
  const results = async (amount: string) => (await put(path, { lines: [{ ...line, amount }] })).results;
  expect(await results('5')).toMatchObject([{ outcome: 'deposit', isNew: true }]);
  expect(await results('5.000')).toMatchObject([{ outcome: 'deposit', isNew: false }]);
});

test.each(['0.00', '-5.00', '5,00'])('refuses a line of %s', async (amount) => {
  const { path, line } = await registered('BAD');
  const reply = await api.operator.call('PUT', path, { lines: [{ ...line, amount }] });
  expect(reply).toMatchObject(refusal(400, 'invalid_request', 'lines.0.amount'));
});

test('takes lines only for a statement that is registered', async () => {
  const { line } = await registered('KNOWN');
  const reply = await api.operator.call('PUT', '/v1/statements/st_unknown/lines', { lines: [line] });
  expect(reply).toMatchObject(refusal(404, 'statement_not_found'));
});

test('opens a case for a deposit that no statement has shown', async () => {
  const { id: journalId } = await deposit('7.00', 'UNSEEN');
  const { data, nextCursor } = await put('/v1/unseen-journals', {
    account: 'asset.float.bank.EUR',
    to: '2026-03-02',
  });
  expect([data, nextCursor]).toMatchObject([[{ journalId, amount: eur('7.00') }], null]);
  expect(await api.operator.get(`/v1/cases/${data[0].caseId}`)).toMatchObject({
    reason: 'missing_from_statement',
  });
});

test('allocates a credit, once for one key, and shows beforehand what it would book', async () => {
  const account = await api.client.post('/v1/accounts', NEW_ACCOUNT);
  const { breaks } = await importing(
    await read(camt053([{ amount: '9.00', bankRef: 'WHOSE' }], { id: 'WHOSE' })),
  );
  const path = `/v1/cases/${breaks[0]!.caseId}`;
  const request = { action: 'allocate', accountId: account.id, note: 'The payer is the holder' };
  expect((await api.operator.get(path)).actions).toEqual(['allocate', 'resolve']);
  expect(
    await api.operator.call('POST', `${path}/actions`, { ...request, accountId: undefined }),
  ).toMatchObject(refusal(400, 'invalid_request', 'accountId'));
  expect((await api.operator.post(`${path}/actions?dryRun=true`, request)).journals).toMatchObject([
    { kind: 'deposit' },
  ]);
  for (let times = 0; times < 2; times++) {
    expect(await api.operator.call('POST', `${path}/actions`, request, 'ALLOCATE')).toMatchObject({
      status: 202,
    });
  }
  expect((await api.client.get(`/v1/accounts/${account.id}`)).balance).toEqual(eur('9.00'));
});

describe('with controls', () => {
  test("funding and allocations count towards the importer's day, and past it need a second person", async () => {
    const world = await openControlled();
    const { id, fundingReference } = await world.client.post('/v1/accounts', NEW_ACCOUNT);
    const balance = async () => (await world.client.get(`/v1/accounts/${id}`)).balance.amount;
    const credits = ['A', 'B'].map((bankRef) => ({
      amount: '6000.00',
      bankRef,
      remittance: fundingReference,
    }));
    const { breaks } = await importing(await read(camt053(credits)), false, world.operator);
    expect([await balance(), breaks]).toMatchObject(['6000.00', [{ reason: 'unmatched_credit' }]]);

    const [path, request] = [
      `/v1/cases/${breaks[0]!.caseId}/actions`,
      { action: 'allocate', accountId: id, note: 'Theirs' },
    ];
    const caseworker = await world.withKey({ name: 'ops-cy', role: 'operator', scopes: ['cases'] });
    expect(await caseworker.call('POST', path, request)).toMatchObject(refusal(403, 'forbidden'));
    const approvalId = await world.ask('POST', path, request);
    expect(await balance()).toBe('6000.00');
    await world.approve(approvalId);
    expect(await balance()).toBe('12000.00');
  });

  test('a return past the threshold is a case', async () => {
    const books = await openBooks({ policy: policyOf({ approvalThresholds: { deposits: { EUR: '150' } } }) });
    const transfers = [await books.paid(), await books.paid()];
    await books.importing(
      camt053(transfers.map(({ ref }) => ({ amount: '100.00', endToEndId: ref, returnReason: 'AC04' }))),
    );
    expect([await books.customerBalance(), await books.openReasons()]).toEqual([
      '899.00',
      ['return_over_threshold'],
    ]);
  });
});

describeWithPublicFiles("banks' sample statements", () => {
  test('each is taken whole, with a case for each line, since none is ours', async () => {
    for (const name of sampleNames('camt053-')) {
      for (const statement of await readStatements([sample(name)])) {
        const { breaks } = await importing(statement, true);
        expect(breaks.filter(({ entry }) => entry)).toHaveLength(statement.lines.length);
      }
    }
  });
});
