import fc from 'fast-check';
import {
  buildJournal,
  checkJournal,
  credit,
  debit,
  type Entry,
  InvalidJournal,
  mirrorEntries,
  netBy,
  reversalOf,
} from '../../lambdas/ledger/journal';
import { fromJson, journalKey, netEntries, toJson, toStored } from '../../lambdas/ledger/stored-journal';

const SEEDED = { seed: 1494, numRuns: 200 };
const eur = (amountMinor: bigint) => ({ amountMinor, currency: 'EUR' });
const heading = {
  id: 'tr_1:reserve',
  kind: 'reserve',
  transferId: 'tr_1',
  description: 'Reserve',
  actor: 'saga',
};
const journalOf = (entries: Entry[]) => buildJournal({ ...heading, entries });

/** One debit split over several credits, in each of up to three currencies. */
const balancedEntries = fc
  .array(
    fc.record({
      currency: fc.constantFrom('UGX', 'EUR', 'KWD', 'USDC', 'ETH'),
      parts: fc.array(fc.bigInt({ min: 1n, max: 10n ** 22n }), { minLength: 1, maxLength: 3 }),
    }),
    { minLength: 1, maxLength: 3 },
  )
  .map((legs) =>
    legs.flatMap(({ currency, parts }) => [
      debit(`asset.float.bank.${currency}`, {
        currency,
        amountMinor: parts.reduce((sum, part) => sum + part),
      }),
      ...parts.map((amountMinor, index) =>
        credit(`revenue.part_${index}.${currency}`, { currency, amountMinor }),
      ),
    ]),
  );

describe('for any balanced entries', () => {
  test('they make a journal, and one minor unit more on any of them does not', () => {
    fc.assert(
      fc.property(balancedEntries, fc.nat(), (entries, pick) => {
        const index = pick % entries.length;
        const off = entries.with(index, { ...entries[index], amountMinor: entries[index].amountMinor + 1n });

        expect(journalOf(entries).entries).toEqual(entries);
        expect(() => journalOf(off)).toThrow(/debits less credits come to/);
      }),
      SEEDED,
    );
  });

  test('mirroring twice gives the original, and once cancels every account', () => {
    fc.assert(
      fc.property(balancedEntries, (entries) => {
        const nets = netBy([...entries, ...mirrorEntries(entries)], ({ account }) => account);

        expect(mirrorEntries(mirrorEntries(entries))).toEqual(entries);
        expect(new Set(nets.values())).toEqual(new Set([0n]));
      }),
      SEEDED,
    );
  });

  test('the journal is read back as it was stored', () => {
    fc.assert(
      fc.property(balancedEntries, (entries) => {
        expect(fromJson(toJson(toStored(journalOf(entries), 0, 1)))).toEqual(journalOf(entries));
      }),
      SEEDED,
    );
  });
});

describe('a journal', () => {
  const [float, fees] = ['asset.float.bank.EUR', 'revenue.fee.corridor.EUR'];
  const pair = [debit(float, eur(5n)), credit(fees, eur(5n))];

  test('counts debits as positive', () => {
    expect([...netBy([...pair, debit(float, eur(2n))], ({ account }) => account)]).toEqual([
      [float, 7n],
      [fees, -5n],
    ]);
  });

  test('leaves out an entry of zero', () => {
    expect(journalOf([...pair, credit('revenue.waived.EUR', eur(0n))]).entries).toEqual(pair);
  });

  test('that still holds one does not pass the check before posting', () => {
    const entries = [...pair, credit('revenue.waived.EUR', eur(0n))];

    expect(() => checkJournal({ ...journalOf(pair), entries })).toThrow('must be greater than zero');
  });

  test.each<[string, Entry[]]>([
    ['a journal needs a debit and a credit', [debit(float, eur(0n))]],
    ['must be greater than zero', [debit(float, eur(-5n)), credit(fees, eur(-5n))]],
    ['till is not an account name', [debit('till', eur(5n)), pair[1]]],
    ['asset.float.bank.KES cannot hold EUR', [debit('asset.float.bank.KES', eur(5n)), pair[1]]],
    [
      'come to 0.05 EUR, not zero',
      [pair[0], credit('asset.float.bank.KES', { amountMinor: 5n, currency: 'KES' })],
    ],
    [
      'only one customer account',
      [debit('liability.customer.a.EUR', eur(5n)), credit('liability.customer.b.EUR', eur(5n))],
    ],
  ])('is refused with "%s"', (message, entries) => {
    expect(() => journalOf(entries)).toThrow(message);
    expect(() => journalOf(entries)).toThrow(expect.objectContaining({ name: InvalidJournal.name }));
  });

  test('is reversed by one that names it and has its kind', () => {
    expect(reversalOf(journalOf(pair), 'night-shift')).toEqual({
      ...heading,
      id: 'tr_1:reserve:undo',
      reverses: 'tr_1:reserve',
      description: 'Reversal: Reserve',
      actor: 'night-shift',
      entries: [credit(float, eur(5n)), debit(fees, eur(5n))],
    });
  });

  test('that is a reversal is never itself reversed', () => {
    expect(() => reversalOf(reversalOf(journalOf(pair), 'saga'), 'saga')).toThrow(
      'a reversal is never reversed',
    );
  });

  test("is stored under its source, and on a customer's statement only if it touches one", () => {
    const ofCustomer = journalOf([debit('liability.customer.acc_1.EUR', eur(5n)), pair[1]]);

    expect(journalKey('tr_1:reserve:undo')).toEqual({ pk: 'tr_1', sk: 'reserve:undo' });
    expect(toStored(ofCustomer, 0, 1)).toMatchObject({
      ownerKey: 'acc_1',
      postedAt: '1970-01-01T00:00:00.000Z',
    });
    expect(toStored(journalOf(pair), 0, 1)).not.toHaveProperty('ownerKey');
  });
});

test('a journal shows the day from which it counts only if it was dated back', () => {
  const stored = toStored(
    journalOf([debit('expense.write_off.EUR', eur(5n)), credit('equity.capital.EUR', eur(5n))]),
    0,
    1,
  );

  expect(toJson({ ...stored, effectiveOn: '1969-12-31' }).effectiveOn).toBe('1969-12-31');
  expect(Object.keys(toJson(stored))).not.toContain('effectiveOn');
});

test('the net of journals leaves out what cancels, and goes by currency as first met with debits first', () => {
  const kes = (amountMinor: bigint) => ({ amountMinor, currency: 'KES' });
  const journals = [
    [credit('liability.in_transit.KES', kes(900n)), debit('asset.float.bank.KES', kes(900n))],
    [credit('revenue.fee.corridor.EUR', eur(5n)), debit('expense.write_off.EUR', eur(5n))],
    [debit('liability.in_transit.KES', kes(900n)), credit('equity.capital.KES', kes(900n))],
    [credit('asset.float.bank.KES', kes(1_000n)), debit('expense.rail_fee.KES', kes(1_000n))],
  ].map((entries) => toJson(toStored(journalOf(entries), 0, 1)));

  expect(
    netEntries(journals).map(({ direction, account, amount }) => `${direction} ${account} ${amount}`),
  ).toEqual([
    'debit expense.rail_fee.KES 10.00',
    'credit asset.float.bank.KES 1.00',
    'credit equity.capital.KES 9.00',
    'debit expense.write_off.EUR 0.05',
    'credit revenue.fee.corridor.EUR 0.05',
  ]);
});
