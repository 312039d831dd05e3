import { stuckMove } from '../../lambdas/saga/stuck';
import { type Booking, camt053 } from '../partners/sepa/bank-files';
import { type Books, FLOAT, openBooks } from '../reconciliation/books';

const NONE = { payout: 0, return: 0, deposit: 0, withdrawal: 0 };
const OPENING: Booking = { amount: '1000.00', remittance: 'OPENING' };
const debitOf = (ref: string): Booking => ({ amount: '-100.00', endToEndId: ref });
const returnOf = (ref: string, amount = '100.00'): Booking => ({
  amount,
  endToEndId: ref,
  returnReason: 'AC04',
});

let books: Books;
beforeEach(async () => (books = await openBooks()));

const openReasons = () => books.openReasons();

describe('payouts', () => {
  test('matches a deposit, a payout and a withdrawal, and moves no money', async () => {
    const { ref } = await books.paid();
    await books.book('withdrawal', '50.00', 'BANK-9');
    const xml = camt053([OPENING, debitOf(ref.toLowerCase()), { amount: '-50.00', bankRef: 'BANK-9' }]);
    expect(await books.importing(xml)).toMatchObject({
      changed: true,
      matched: { payout: 1, return: 0, deposit: 1, withdrawal: 1 },
      breaks: [],
    });
    expect(await books.ledgerBalance(FLOAT)).toBe('850.00');
  });

  test('completes a transfer of which the bank has said nothing else', async () => {
    const { id, ref } = await books.sent();
    await books.importing(camt053([debitOf(ref)]));
    expect([await books.status(id), await books.ledgerBalance(FLOAT)]).toEqual(['completed', '900.00']);
  });

  test('completes a transfer that was stuck in its recall, and closes its case', async () => {
    const { id, ref } = await books.sent();
    const { sagas, control } = books.service;
    await control.cancel(await sagas.get(id));
    await books.runSagas();
    await sagas.move(await sagas.get(id), (record) => stuckMove(sagas.definition, record, 'timed_out'));
    expect(await openReasons()).toEqual(['payout_unknown']);
    await books.importing(camt053([debitOf(ref)]));
    expect([await books.status(id), await openReasons()]).toEqual(['completed', []]);
  });

  test.each<[string, (ref: string) => Booking, string[]]>([
    ['another amount', (ref) => ({ ...debitOf(ref), amount: '-100.01' }), ['amount_mismatch']],
    ['a reversal', (ref) => ({ ...debitOf(ref), returnReason: 'MS03' }), ['unmatched_debit']],
    ['an entry that is not booked', (ref) => ({ ...debitOf(ref), status: 'PDNG' }), []],
  ])('does not take a debit of %s as proof of payment', async (_, booking, reasons) => {
    const { id, ref } = await books.sent();
    await books.importing(camt053([booking(ref)]));
    expect([await books.status(id), await openReasons()]).toEqual(['processing', reasons]);
  });

  test('opens a case for a payout that the bank debited twice, on one statement or on two', async () => {
    const { ref } = await books.paid();
    expect((await books.importing(camt053([debitOf(ref), debitOf(ref)]))).matched.payout).toBe(1);
    await books.importing(camt053([debitOf(ref)], { id: 'NEXT', day: '2026-03-03' }));
    expect(await openReasons()).toEqual(['duplicate_entry', 'duplicate_entry']);
  });

  test('books what the bank paid after a refund as owed to us, once', async () => {
    const { id, ref } = await books.rejected();
    const { breaks } = await books.importing(camt053([debitOf(ref)]));
    const [opened] = await books.openCases();
    expect(breaks).toMatchObject([
      { entry: 1, reason: 'paid_after_refund', caseId: opened!.id, transferId: id },
    ]);
    expect((await books.importing(camt053([debitOf(ref)]))).changed).toBe(false);
    expect(await books.ledgerBalance('asset.receivable.payout.EUR')).toBe('100.00');
    expect([await books.customerBalance(), await books.ledgerBalance(FLOAT)]).toEqual(['1000.00', '900.00']);
  });
});

describe('returns', () => {
  test('makes the sender whole, fee included, and books what came back short as a loss', async () => {
    const { id, ref } = await books.paid();
    expect((await books.importing(camt053([debitOf(ref), returnOf(ref, '97.00')]))).matched).toEqual({
      ...NONE,
      payout: 1,
      return: 1,
    });
    expect([await books.status(id), await books.customerBalance()]).toEqual(['returned', '1000.00']);
    expect(await books.ledgerBalance('expense.return_shortfall.EUR')).toBe('3.00');
    expect(await books.ledgerBalance(FLOAT)).toBe('997.00');
  });

  test('returns a payout that only the same statement shows as paid, even if it lists the return first', async () => {
    const { id, ref } = await books.sent();
    expect((await books.importing(camt053([returnOf(ref), debitOf(ref)]))).breaks).toEqual([]);
    expect([await books.status(id), await books.customerBalance()]).toEqual(['returned', '1000.00']);
  });

  test.each<[string, (ref: string) => Booking, string]>([
    [
      'a cent that merely quotes the payout',
      (ref) => ({ amount: '0.01', endToEndId: ref }),
      'unmarked_return',
    ],
    ['a return of more than was paid', (ref) => returnOf(ref, '100.01'), 'amount_mismatch'],
  ])('refunds nothing for %s', async (_, booking, reason) => {
    const { id, ref } = await books.paid();
    await books.importing(camt053([booking(ref)]));
    expect(await books.openCases()).toMatchObject([{ reason, transferId: id, partner: 'sepa' }]);
    expect([await books.status(id), await books.customerBalance()]).toEqual(['completed', '899.00']);
  });

  test.each([
    ['a second debit of the payout', '100.00', 'duplicate_entry'],
    ['a charge that quotes the payout', '0.20', 'amount_mismatch'],
  ])('refunds nothing when the bank takes back %s', async (_, amount, reason) => {
    const { id, ref } = await books.paid();
    await books.importing(camt053([debitOf(ref), { amount: `-${amount}`, endToEndId: ref }]));
    await books.importing(camt053([returnOf(ref, amount)], { id: 'NEXT' }));
    expect([await books.status(id), await books.customerBalance()]).toEqual(['completed', '899.00']);
    expect(await openReasons()).toEqual(['ambiguous_return', reason].sort());
  });

  test('returns a payout on which the bank also made a charge', async () => {
    const { id, ref } = await books.paid();
    await books.importing(camt053([debitOf(ref), { amount: '-0.20', endToEndId: ref }, returnOf(ref)]));
    expect([await books.status(id), await openReasons()]).toEqual(['returned', ['amount_mismatch']]);
  });

  test('refunds once for two returns of one payout', async () => {
    const { ref } = await books.paid();
    await books.importing(camt053([returnOf(ref), returnOf(ref)]));
    expect([await books.customerBalance(), await openReasons()]).toEqual(['1000.00', ['duplicate_entry']]);
  });

  test.each([
    ['90.00', []],
    ['100.00', ['amount_mismatch']],
  ])("compares a return of %s with an operator's earlier return of 90.00", async (amount, reasons) => {
    const { id, ref } = await books.paid();
    await books.returnByHand(id, '90.00');
    await books.importing(camt053([returnOf(ref, amount)]));
    expect([await books.customerBalance(), await openReasons()]).toEqual(['1000.00', reasons]);
  });

  test.each([
    ['returns it once that comes', false, 'returned'],
    ['leaves it alone if a person has dealt with it', true, 'completed'],
  ])("given a return before its payout's statement, %s", async (_, isResolved, status) => {
    const { id, ref } = await books.sent();
    const later = camt053([returnOf(ref)], { id: 'TUESDAY' });
    const [found] = (await books.importing(later)).breaks;
    expect(found!.reason).toBe('return_without_payout');
    if (isResolved) await books.act(found!.caseId!, 'resolve');
    await books.importing(camt053([debitOf(ref)], { id: 'MONDAY' }));
    if (isResolved) await books.importing(later);
    expect([await books.status(id), await openReasons()]).toEqual([status, []]);
  });
});

describe('deposits', () => {
  test('links no deposit by a reference that two accounts and three entries share', async () => {
    await books.book('deposit', '1000.00', 'OPENING', (await books.newAccount()).id);
    const { matched } = await books.importing(camt053([OPENING, OPENING, OPENING]));
    expect([matched.deposit, await openReasons()]).toEqual([0, Array(3).fill('unmatched_credit')]);
  });

  test('opens a case for a deposit that was booked with another amount', async () => {
    await books.importing(camt053([{ ...OPENING, amount: '100.00' }]));
    expect(await books.openCases()).toMatchObject([
      {
        reason: 'amount_mismatch',
        amount: { amount: '100.00' },
        details: { expected: { amount: '1000.00' } },
      },
    ]);
  });

  test('does not match a deposit that was reversed, nor a debit with a deposit', async () => {
    await books.importing(camt053([{ ...OPENING, amount: '-1000.00' }], { id: 'DEBIT' }));
    await books.reverse(books.opening.id);
    await books.importing(camt053([OPENING]));
    expect(await openReasons()).toEqual(['unmatched_credit', 'unmatched_debit']);
  });

  test("closes a credit's case once it is booked and imported again, which then drops the payer's text", async () => {
    const xml = camt053([{ amount: '25.00', bankRef: 'BANK-1', remittance: 'From Jonas Weber' }]);
    await books.importing(xml);
    expect(await books.openCases()).toMatchObject([
      {
        actions: ['allocate', 'resolve'],
        details: { statement: 'STATEMENT-1', entry: 1, bankRef: 'BANK-1' },
      },
    ]);
    await books.book('deposit', '25.00', 'BANK-1');
    expect([(await books.importing(xml)).matched.deposit, await openReasons()]).toEqual([1, []]);
    expect(JSON.stringify(await books.cases())).not.toContain('Weber');
  });
});

describe('the same statement again', () => {
  const stored = async () =>
    (await books.everything()).flat().filter(({ pk }) => !/^(bank-file|job)#/.test(pk));
  async function mixedDay() {
    const [first, second] = [await books.paid(), await books.sent()];
    const fee = { amount: '-2.00' };
    return [OPENING, debitOf(first.ref), debitOf(second.ref), returnOf(first.ref, '97.00'), fee, fee];
  }

  async function expectImportedOnce() {
    expect([await books.customerBalance(), await books.ledgerBalance(FLOAT)]).toEqual(['899.00', '897.00']);
    expect(await openReasons()).toEqual(['unmatched_debit', 'unmatched_debit']);
  }

  test('changes no stored item, in any version or order, and reopens no case', async () => {
    const bookings = await mixedDay();
    const first = await books.importing(camt053(bookings));
    await expectImportedOnce();
    await books.act(first.breaks[0]!.caseId!, 'resolve');
    const before = await stored();
    expect(await books.importing(camt053(bookings))).toMatchObject({
      matched: first.matched,
      changed: false,
      breaks: [{ isClosed: true }, {}],
    });
    const other = await books.importing(camt053(bookings.reverse(), { version: '02' }));
    expect(other).toMatchObject({ changed: false, matched: first.matched });
    expect(await stored()).toEqual(before);
  });

  test("takes the bank's own revision with a case, and deposits nothing that is new in it", async () => {
    await books.importing(camt053([{ amount: '25.00', remittance: books.fundingReference }]));

    await books.importing(camt053([{ amount: '52.00', remittance: books.fundingReference }]));

    expect([await books.customerBalance(), await openReasons()]).toEqual([
      '1025.00',
      ['statement_revised', 'unmatched_credit'],
    ]);
  });

  test('refuses the upload of a different one under its id, and takes only what is new when told it is revised', async () => {
    await books.importing(camt053([OPENING]));
    const before = await stored();
    const different = camt053([{ amount: '-2.00' }, OPENING]);
    await expect(books.importing(different, { origin: 'upload' })).rejects.toThrow('--revised');
    expect(await stored()).toEqual(before);
    expect((await books.importing(different, { origin: 'upload', revised: true })).matched.deposit).toBe(1);
    expect((await books.importing(different)).changed).toBe(false);
    expect(await openReasons()).toEqual(['statement_revised', 'unmatched_debit']);
  });

  test('notices a difference that leaves the totals alike', async () => {
    await books.importing(camt053([OPENING]));
    const different = camt053([{ ...OPENING, remittance: 'OTHER' }]);
    await expect(books.importing(different, { origin: 'upload' })).rejects.toThrow('--revised');
  });

  test('takes another page, or another account, under the same id', async () => {
    await books.importing(camt053([{ amount: '-2.00' }]));
    await books.importing(camt053([{ amount: '-2.00' }], { page: 2 }));
    await books.importing(camt053([{ amount: '-2.00' }], { iban: 'NL91ABNA0417164300' }));
    expect(await books.openCases()).toHaveLength(3);
  });
});

describe('a statement that does not add up', () => {
  const credit = () => ({ amount: '25.00', remittance: books.fundingReference });

  test('books nothing, and has one case with its figures until a corrected one comes', async () => {
    for (let round = 0; round < 2; round++)
      await books.importing(camt053([credit()], { opening: '10.00', closing: '0.00' }));
    expect([await books.customerBalance(), await books.openCases()]).toMatchObject([
      '1000.00',
      [
        {
          reason: 'statement_imbalance',
          details: { opening: '10.00', net: '25.00', closing: '0.00', expectedClosing: '35.00' },
        },
      ],
    ]);

    await books.importing(camt053([credit()], { opening: '10.00' }));

    expect([await books.customerBalance(), await openReasons()]).toEqual(['1025.00', []]);
  });

  test('is taken if a person insists, and then a person decides each entry', async () => {
    await books.importing(camt053([OPENING, credit()], { closing: '0.00' }), {
      origin: 'upload',
      revised: true,
    });

    expect([await books.customerBalance(), await openReasons()]).toEqual(['1000.00', ['unmatched_credit']]);
  });
});

test('lists each journal that no statement has shown, until one does', async () => {
  const { id, ref } = await books.paid();
  await books.reverse((await books.book('deposit', '5.00', 'MISTAKE')).id);
  await books.importing(camt053([OPENING]));

  await books.reconcile();
  expect(await books.unlinkedJournals()).toMatchObject([{ id: `${id}:payout`, amountMinor: '-10000' }]);

  await books.importing(camt053([debitOf(ref)], { id: 'NEXT' }));
  expect(await books.unlinkedJournals()).toEqual([]);
});
