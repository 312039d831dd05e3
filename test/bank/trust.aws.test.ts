import { READ_JOB } from '../../lambdas/bank/definition';
import { policyOf } from '../../lambdas/controls/policy';
import { enqueueWrite } from '../../lambdas/jobs/job';
import { type Booking, camt053 } from '../partners/sepa/bank-files';
import { type Books, FLOAT, openBooks } from '../reconciliation/books';
import { single, statementXml } from '../reconciliation/statement-xml';
import { readFiles } from '../support/bank';

// What a file may do alone, by where it came from.

let books: Books;

beforeEach(async () => {
  books = await openBooks({ policy: policyOf({ approvalThresholds: { deposits: { EUR: '150' } } }) });
});

const upload = (bookings: Booking[], id?: string) =>
  books.importing(camt053(bookings, { id }), { origin: 'upload' });
const debitOf = (endToEndId: string) => ({ amount: '-100.00', endToEndId });
const credits = () =>
  ['A', 'B'].map((bankRef) => ({ amount: '100.00', bankRef, remittance: books.fundingReference }));
const standing = async () => [await books.customerBalance(), await books.openReasons()];

async function anHourLater() {
  const { store, state } = books.service;
  await store.commit(() => [enqueueWrite(state, READ_JOB, { at: store.clock.now() })]);
  await readFiles(books.service, books.bucket);
}

test('a made-up debit completes no payout, and the rail can still refuse it', async () => {
  const transfer = await books.sent();
  await upload([debitOf(transfer.ref)]);
  expect([await books.status(transfer.id), await books.openReasons()]).toEqual([
    'processing',
    ['payout_unconfirmed'],
  ]);

  await books.report(transfer, 'rejected');
  await anHourLater();

  expect([await books.status(transfer.id), await books.ledgerBalance(FLOAT)]).toEqual([
    'compensated',
    '1000.00',
  ]);
  expect(await standing()).toEqual(['1000.00', ['debit_after_refund']]);
});

test('an uploaded debit is linked by itself once the rail says paid', async () => {
  const transfer = await books.sent();
  await upload([debitOf(transfer.ref)]);

  await books.report(transfer, 'paid');
  await anHourLater();

  expect([await books.entries(), await books.openReasons()]).toEqual([[], []]);
});

test("the bank's own channel confirms what an upload could not", async () => {
  const { id, ref } = await books.sent();
  await upload([debitOf(ref), ...credits()]);
  expect(await standing()).toEqual(['999.00', ['payout_unconfirmed', 'unmatched_credit']]);

  await books.importing(camt053([debitOf(ref), ...credits()]));

  expect([await books.status(id), ...(await standing())]).toEqual(['completed', '1099.00', []]);
});

test('a credit with no day deposits nothing, since its statement may put it on another', async () => {
  const entries = [single(6_000, { text: books.fundingReference })];
  await books.importing(
    statementXml({ kind: 'notification', entries }).replace(/<BookgDt>.*?<\/BookgDt>/, ''),
  );

  await books.importing(statementXml({ entries: [{ ...entries[0]!, day: '2026-03-01' }] }));

  expect(await standing()).toEqual(['1060.00', ['unmatched_credit']]);
});

test('an uploader cannot pass their threshold with another file, or with the same one again', async () => {
  const [first, second] = credits();
  await upload([first!]);

  for (let round = 0; round < 2; round++) await upload([second!], 'TWO');

  expect(await standing()).toEqual(['1100.00', ['unmatched_credit']]);
});

test.each([
  ['upload', '899.00', ['return_over_threshold']],
  ['inbox', '1000.00', []],
] as const)('returns past the threshold, by %s', async (origin, balance, reasons) => {
  const transfers = [await books.paid(), await books.paid()];

  await books.importing(
    camt053(transfers.map(({ ref }) => ({ amount: '100.00', endToEndId: ref, returnReason: 'AC04' }))),
    { origin },
  );

  expect(await standing()).toEqual([balance, reasons]);
});
