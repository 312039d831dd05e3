import { type Books, FLOAT, openBooks } from '../reconciliation/books';
import { type Entry, single, statementXml } from '../reconciliation/statement-xml';

let books: Books;
beforeEach(async () => (books = await openBooks()));

const importing = (entries: Entry[], id?: string) => books.importing(statementXml({ id, entries }));
const left = async () =>
  (await books.openCases()).map(({ reason, amount }) => `${reason} ${amount?.amount}`).sort();

async function postWhatCasesSay() {
  for (const { details } of await books.openCases()) {
    await books.bookEntry(details.entryId as string, { ledgerAccount: details.against as string });
  }
}

describe('a debit that includes its charge', () => {
  const instructed = (amount: string, currency = 'EUR') =>
    `<AmtDtls><InstdAmt><Amt Ccy="${currency}">${amount}</Amt></InstdAmt></AmtDtls>`;

  test.each<[string, (ref: string) => Entry]>([
    ['beside the amount', (ref) => single(-10_050, { endToEndId: ref, cents: -10_000, charge: 50 })],
    ['within the amount', (ref) => single(-10_050, { endToEndId: ref, charge: 50 })],
    ['on the entry', (ref) => single(-10_050, { endToEndId: ref, cents: undefined }, { charge: 50 })],
    ['on both', (ref) => single(-10_050, { endToEndId: ref, cents: -10_000, charge: 50 }, { charge: 50 })],
    [
      'shown only by the instructed amount',
      (ref) => single(-10_050, { endToEndId: ref, xml: instructed('100.00') }),
    ],
    [
      'of a payout instructed in another currency',
      (ref) => single(-10_050, { endToEndId: ref, charge: 50, xml: instructed('87.00', 'GBP') }),
    ],
  ])('%s confirms the payout, and leaves only the charge', async (_, entryOf) => {
    const { id, ref } = await books.sent();
    await importing([entryOf(ref)]);
    expect([await books.status(id), await left()]).toEqual(['completed', ['bank_charge 0.50']]);
    await postWhatCasesSay();
    expect([await books.ledgerBalance(FLOAT), await books.customerBalance()]).toEqual(['899.50', '899.00']);
  });

  test.each<[string, number, number, string]>([
    ['its payment', 50, 0, 'bank_charge 0.50'],
    ['the entry', 0, 50, 'bank_charge 0.50'],
    ['neither', 0, 0, 'unmatched_debit 0.50'],
  ])('in a batch, itemised on %s, confirms every payout', async (_, onPayment, onEntry, reason) => {
    const [first, second] = [await books.sent(), await books.sent('58.24')];
    const payments = [
      { endToEndId: first.ref, cents: -10_000, charge: onPayment },
      { endToEndId: second.ref, cents: -5_724 },
    ];
    await importing([{ cents: -15_774, bankRef: 'B1', charge: onEntry, payments }]);
    expect([await books.status(first.id), await books.status(second.id), await left()]).toEqual([
      'completed',
      'completed',
      [reason],
    ]);
  });

  test('in a batch that lists a rejected payment and nets it off confirms only the others', async () => {
    const [paid, rejected] = [await books.sent(), await books.rejected()];
    const payments = [
      { endToEndId: paid.ref, cents: -10_000 },
      { endToEndId: rejected.ref, cents: -10_000, returnReason: 'AC01' },
    ];
    await importing([{ cents: -10_000, payments }]);
    expect([await books.status(paid.id), await left()]).toEqual(['completed', []]);
  });
});

describe('a credit that quotes a paid payout', () => {
  test.each<[string, (ref: string) => Entry, string]>([
    [
      'the reversal of a charge',
      (ref) => single(50, { endToEndId: ref }, { isReversal: true, code: 'CHRG' }),
      'bank_charge 0.50',
    ],
    [
      'a small reversal with no code',
      (ref) => single(50, { endToEndId: ref }, { isReversal: true }),
      'ambiguous_return 0.50',
    ],
    [
      'a return a cent past the bound',
      (ref) => single(9_499, { endToEndId: ref, returnReason: 'AC04' }),
      'ambiguous_return 94.99',
    ],
    [
      'a return whose charges do not explain it',
      (ref) => single(6_000, { endToEndId: ref, returnReason: 'AC04', charge: 500 }),
      'ambiguous_return 60.00',
    ],
    [
      'the whole amount coded as a charge',
      (ref) => single(10_000, { endToEndId: ref }, { isReversal: true, code: 'FEES' }),
      'ambiguous_return 100.00',
    ],
    [
      'a return that names it only in its text',
      (ref) => single(10_000, { text: `Re ${ref}`, returnReason: 'AC04' }),
      'ambiguous_return 100.00',
    ],
  ])('refunds nothing if it is %s', async (_, entryOf, reason) => {
    const { id, ref } = await books.paid();
    await importing([entryOf(ref)]);
    expect([await books.status(id), await books.customerBalance(), await left()]).toEqual([
      'completed',
      '899.00',
      [reason],
    ]);
  });

  test.each<[string, (ref: string) => Entry, string]>([
    ['short by the bound', (ref) => single(9_500, { endToEndId: ref, returnReason: 'AC04' }), '5.00'],
    [
      'less the charges that it itemises',
      (ref) => single(7_000, { endToEndId: ref, returnReason: 'AC04', charge: 3_000 }),
      '30.00',
    ],
    [
      'under its InstrId',
      (ref) => single(10_000, { refs: `<InstrId>${ref}</InstrId>` }, { code: 'RRTN' }),
      '0.00',
    ],
  ])('returns it when it comes back %s', async (_, entryOf, shortfall) => {
    const { id, ref } = await books.paid();
    await importing([entryOf(ref)]);
    expect([
      await books.status(id),
      await books.ledgerBalance('expense.return_shortfall.EUR'),
      await left(),
    ]).toEqual(['returned', shortfall, []]);
  });

  test('is a case if it is short by over 50.00, however large the payout', async () => {
    await books.book('deposit', '4000.00', 'MORE');
    const { ref } = await books.report(await books.sent('4001.00'), 'paid');
    await importing([single(394_999, { endToEndId: ref, returnReason: 'AC04' })]);
    expect(await left()).toEqual(['ambiguous_return 3949.99']);
  });
});

describe('a rejection that the bank books gross', () => {
  const debit = (ref: string) => single(-10_000, { endToEndId: ref });
  const credit = (ref: string, cents = 10_000) => single(cents, { endToEndId: ref, returnReason: 'AC01' });
  const standing = async () => [
    await books.customerBalance(),
    await books.ledgerBalance(FLOAT),
    await books.ledgerBalance('asset.receivable.payout.EUR'),
    await left(),
  ];

  test('matches by itself, and never has a case', async () => {
    const { ref } = await books.rejected();
    expect(await importing([credit(ref), debit(ref)])).toMatchObject({
      matched: { payout: 1, return: 1 },
      breaks: [],
    });
    expect([await standing(), await books.cases()]).toEqual([['1000.00', '1000.00', '0.00', []], []]);
  });

  test.each([
    ['debit', debit, credit],
    ['credit', credit, debit],
  ])('over two statements, the %s first, closes its own case', async (_, first, second) => {
    const { ref } = await books.rejected();
    await importing([first(ref)], 'ONE');
    expect(await left()).toHaveLength(1);
    await importing([second(ref)], 'TWO');
    await importing([first(ref), second(ref)], 'BOTH');
    expect(await standing()).toEqual(['1000.00', '1000.00', '0.00', []]);
  });

  test.each(['confirm_recovered', 'write_off'])(
    'books the money once after %s on the debit',
    async (action) => {
      const { ref } = await books.rejected();
      const { breaks } = await importing([debit(ref)], 'ONE');
      await books.act(breaks[0]!.caseId!, action);
      await importing([credit(ref, 9_800)], 'TWO');
      expect([await standing(), await books.ledgerBalance('expense.write_off.EUR')]).toEqual([
        ['1000.00', '998.00', '0.00', []],
        '0.00',
      ]);
    },
  );
});
