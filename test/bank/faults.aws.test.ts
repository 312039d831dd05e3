import { getAccount } from '../../lambdas/accounts/accounts';
import { bookEntry, linkEntry, planBooking, unlinkEntry } from '../../lambdas/bank/actions';
import { READ_JOB } from '../../lambdas/bank/definition';
import type { Entry } from '../../lambdas/bank/entries';
import { getFile } from '../../lambdas/bank/files';
import { readerHandler } from '../../lambdas/bank/reader';
import type { Side } from '../../lambdas/bank/sides';
import { Refusal } from '../../lambdas/store/request';
import { openService, type Service } from '../../lambdas/transfer/service';
import { enumerateFaults, type JobRun } from '../jobs/enumerate';
import { camt053 } from '../partners/sepa/bank-files';
import { type Books, openBooks } from '../reconciliation/books';
import { deliver } from '../support/bank';

// Reading, linking and booking, with each fault at each write.

let books: Books;

beforeEach(async () => (books = await openBooks()));

const act = { action: 'test', actor: 'controller', note: 'Checked' };
const serviceOf = ({ store, tables }: JobRun) =>
  openService({ ...books.service.setup, tables: { ...tables, partners: 'unused' } }, store, {
    start: async () => {},
  });

function enumerate(
  open: (service: Service, run: JobRun) => Awaited<ReturnType<Parameters<typeof enumerateFaults>[0]['open']>>,
) {
  const { store, state, setup } = books.service;
  return enumerateFaults({
    from: { store, state, journals: store.table(setup.tables!.journals) },
    // A fault at a read only ends the turn between two writes, as one just after the first of them does.
    at: ({ target }) => !/Get|Query/.test(target),
    open: (run) => open(serviceOf(run), run),
  });
}

async function stateOf(service: Service) {
  const { items } = await service.state.scanPage<Entry & { pk: string; status: string; reason: string }>({
    limit: 1_000,
  });
  const sides: Side[] = items.filter(({ pk }) => /^bank-(entry|journal)#/.test(pk));
  for (const { link } of sides)
    for (const id of [...(link?.entryIds ?? []), ...(link?.journalIds ?? [])])
      expect(sides.find((side) => side.id === id)?.link).toEqual(link);
  const entries = items.filter(({ pk }) => pk.startsWith('bank-entry#'));
  return {
    balance: (await getAccount(service, undefined, books.accountId)).balance.amount,
    entries: entries.map(({ amountMinor, link }) => `${amountMinor} ${link ? 'linked' : 'unlinked'}`).sort(),
    cases: items
      .filter(({ pk, status }) => pk.startsWith('case#') && status === 'open')
      .map(({ reason }) => reason),
  };
}

/** A request that is sent again after it took effect is refused, which ends its sender's tries. */
const unlessDone = (error: unknown) =>
  error instanceof Refusal && /linked/.test(error.code) ? undefined : Promise.reject(error);

test('a file deposits, confirms and returns once, and opens one case', async () => {
  const [waiting, paid] = [await books.sent(), await books.paid()];
  const xml = camt053([
    { amount: '25.00', remittance: books.fundingReference },
    { amount: '-100.00', endToEndId: waiting.ref },
    { amount: '97.00', endToEndId: paid.ref, returnReason: 'AC04' },
    { amount: '-2.00' },
  ]);
  const id = await deliver(books.service, books.bucket, xml);

  const happened = await enumerate((service) => ({
    jobs: [
      [{ ...READ_JOB, everyMinutes: undefined }, readerHandler(service.setup, [], service, books.bucket)],
    ],
    async check() {
      const payoutOf = async (transferId: string) =>
        (await service.sagas.get(transferId)).record.steps.payout;
      expect(await stateOf(service)).toEqual({
        balance: '823.00',
        entries: ['-10000 linked', '-200 unlinked', '2500 linked', '9700 linked'],
        cases: ['unmatched_debit'],
      });
      expect([
        await payoutOf(waiting.id),
        await payoutOf(paid.id),
        await getFile(service.state, id),
      ]).toMatchObject([{ outcome: 'done' }, { undo: 'returned' }, { status: 'read' }]);
    },
  }));

  expect(Object.keys(happened).sort()).toEqual([
    'conflict',
    'duplicated',
    'held',
    'lost_then_down',
    'reply_lost',
  ]);
}, 300_000);

describe("a person's", () => {
  let entryId: string;

  beforeEach(async () => {
    entryId = (await books.importing(camt053([{ amount: '900.00', bankRef: 'B1' }]))).breaks[0]!.entryId!;
  });

  async function expectEachFaultToEnd(expected: object, request: (service: Service) => Promise<unknown>) {
    const happened = await enumerate((service) => ({
      start: () => request(service).catch(unlessDone),
      check: async () => expect(await stateOf(service)).toEqual(expected),
    }));
    expect(happened.reply_lost).toBeGreaterThan(0);
  }

  const LINKED = { balance: '1900.00', entries: ['90000 linked'], cases: [] };

  test('allocation deposits once', () =>
    expectEachFaultToEnd(LINKED, async (service) =>
      bookEntry(
        service,
        { id: entryId, act },
        await planBooking(service, { id: entryId, act }, { accountId: books.accountId }),
      ),
    ));

  test('link, and its undoing, are whole or absent', async () => {
    const journalIds = [(await books.book('deposit', '900.00', 'By phone')).id];
    await expectEachFaultToEnd(LINKED, (service) => linkEntry(service, { id: entryId, act }, { journalIds }));

    await books.link(entryId, { journalIds });
    await expectEachFaultToEnd(
      { ...LINKED, entries: ['90000 unlinked'], cases: ['unmatched_credit'] },
      (service) => unlinkEntry(service, { id: entryId, act }),
    );
  });
});
