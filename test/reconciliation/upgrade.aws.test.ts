import { caseIdOf } from '../../lambdas/reconciliation/breaks';
import { readStatements } from '../../lambdas/reconciliation/camt053';
import {
  asOneLine,
  basicContentOf,
  formerLineId,
  identify,
  statementIdOf,
} from '../../lambdas/reconciliation/identity';
import { derivedId } from '../../lambdas/store/ids';
import { OUR_IBAN } from '../partners/sepa/bank-files';
import { type Books, FLOAT, openBooks } from './books';
import { type Entry, single, statementXml } from './statement-xml';

let books: Books;
beforeEach(async () => (books = await openBooks()));

const overlapping = (entries: Entry[]) =>
  books.importing(statementXml({ id: 'WEEK', closedOn: '2026-03-06', entries }));

/** Stores a statement of one entry as format 1 did: matched with a journal, or with a case. */
async function importedBefore(entry: Entry, outcome: { journalId: string } | { reason: string }, id = 'DAY') {
  const { state, store, sagas } = books.service;
  const { summary, lines } = identify(
    (await readStatements([Buffer.from(statementXml({ id, entries: [entry] }))]))[0]!,
  );
  const first = lines[0]!;
  const line = first.partOf?.addsUp === false ? asOneLine(first, first.partOf) : first;
  const statementId = statementIdOf(summary);
  const lineId = formerLineId(statementId, line);
  const { direction, amount, currency, bookedOn, bankRef } = line;
  const details = {
    statement: id,
    account: OUR_IBAN,
    page: 1,
    entry: 1,
    direction,
    bookedOn,
    bankRef,
    amount: { amount, currency },
  };
  await store.commit(() => [
    state.put({
      pk: `statement#${statementId}`,
      sk: 'statement',
      id,
      account: OUR_IBAN,
      page: 1,
      revisions: [],
    }),
    'journalId' in outcome
      ? state.put({ pk: `match#${outcome.journalId}`, sk: 'match', lineId, statementId })
      : sagas.cases.openWrite({ id: caseIdOf(lineId), reason: outcome.reason, details }, sagas.now()),
  ]);
  return caseIdOf(lineId);
}

test('what was matched stays matched in a statement that overlaps, and false cases close', async () => {
  const { id, ref } = await books.paid();
  const [debit, credit] = [
    single(-10_000, { endToEndId: ref }),
    single(100_000, { text: 'OPENING' }, { bankRef: 'B1' }),
  ];
  await importedBefore(debit, { journalId: `${id}:payout` });
  await importedBefore(credit, { journalId: books.opening.id });
  await importedBefore(credit, { reason: 'unmatched_credit' }, 'REPEAT');
  expect(await overlapping([debit, credit])).toMatchObject({
    matched: { payout: 1, deposit: 1 },
    breaks: [],
  });
  expect(await books.openReasons()).toEqual([]);
});

test('what a person booked by journal gets no second case, though it is now split or funded', async () => {
  const [first, second] = [await books.paid(), await books.paid()];
  const payments = [first, second].map(({ ref }) => ({ endToEndId: ref, cents: -10_000, charge: 50 }));
  const entries = [
    { cents: -200 },
    { cents: -20_100, payments },
    single(500, { text: books.fundingReference }),
  ];
  for (const entry of entries)
    await books.act(await importedBefore(entry, { reason: 'unmatched_debit' }), 'resolve');
  await overlapping(entries);
  expect([await books.openReasons(), await books.ledgerBalance(FLOAT)]).toEqual([[], '800.00']);
});

test("an open case is the entry's only one, and can be allocated", async () => {
  const credit = { cents: 7_500, narrative: 'Top-up' };
  await books.act(await importedBefore(credit, { reason: 'unmatched_credit' }), 'allocate', {
    accountId: books.accountId,
  });
  const fee = await importedBefore({ cents: -200 }, { reason: 'unmatched_debit' });
  expect(await overlapping([credit, { cents: -200 }])).toMatchObject({
    matched: { deposit: 1 },
    breaks: [{ caseId: fee }],
  });
  expect([await books.customerBalance(), await books.openReasons()]).toEqual([
    '1075.00',
    ['unmatched_debit'],
  ]);
});

test("an entry that format 2 took from format 1's CLI keeps its case", async () => {
  const { state, store, sagas } = books.service;
  const fee = { cents: -200 };
  const { lines } = identify((await readStatements([Buffer.from(statementXml({ entries: [fee] }))]))[0]!);
  const key = { pk: `entry#${derivedId('en', OUR_IBAN, '', basicContentOf(lines[0]!))}`, sk: '1' };
  const caseId = caseIdOf(key.pk + key.sk);
  await store.commit(() => [
    state.put({ ...key, caseId, statementId: 'st_day', statement: 'DAY', page: 1, isFromFormerClient: true }),
    sagas.cases.openWrite({ id: caseId, reason: 'unmatched_debit', details: {} }, sagas.now()),
  ]);

  expect(await overlapping([fee])).toMatchObject({ breaks: [{ caseId }] });
});
