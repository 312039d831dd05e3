import { setPayers } from '../../lambdas/accounts/changes';
import { accountsQuotedIn, fundingReferenceOf } from '../../lambdas/accounts/funding-reference';
import { listEvents } from '../../lambdas/events/list';
import { type Books, FLOAT, openBooks } from '../reconciliation/books';
import { type Entry, type Payment, single, statementXml } from '../reconciliation/statement-xml';

let books: Books;
let reference: string;
beforeEach(async () => ({ fundingReference: reference } = books = await openBooks()));

const importing = (entries: Entry[], id?: string) => books.importing(statementXml({ id, entries }));
const credit = (payment: Payment = { text: `Top-up ${reference}` }, bankRef = 'B1') =>
  single(25_000, payment, { bankRef });
const standing = async () => [await books.customerBalance(), await books.openReasons()];
const printed = () => reference.replace(/.{4}(?!$)/g, '$& ');

test('a reference passes the check of ISO 11649, and no change of one character leaves it valid', () => {
  for (const id of [books.accountId, `acc_${'0'.repeat(24)}`, `acc_${'f'.repeat(24)}`]) {
    const own = fundingReferenceOf(id);
    const digits = [...(own.slice(4) + own.slice(0, 4))].map((character) => parseInt(character, 36)).join('');
    expect([own, BigInt(digits) % 97n]).toEqual([expect.stringMatching(/^RF\d\d[0-9A-Z]{1,21}$/), 1n]);
    expect(accountsQuotedIn(own)).toEqual([id]);
    for (const [index, was] of [...own].entries()) {
      const typo = own.slice(0, index) + (was === '7' ? '8' : '7') + own.slice(index + 1);
      expect(accountsQuotedIn(typo)).not.toContain(id);
    }
  }
});

test('deposits a credit however its reference was typed, once, and tells the tenant', async () => {
  const payments: Payment[] = [
    { text: `payroll top-up ${printed().toLowerCase()} thank you` },
    { text: `Ref:${reference.replace(/.{6}/g, '$&-')}March` },
    { text: `${reference.slice(0, 9)}\u200B</Ustrd><Ustrd>${reference.slice(9)}` },
    { text: `${'x'.repeat(130)}</Ustrd><Ustrd>${reference}` },
    { endToEndId: reference },
    { xml: `<RmtInf><Strd><CdtrRefInf><Ref>${reference}</Ref></CdtrRefInf></Strd></RmtInf>` },
  ];
  const entries = [
    ...payments.map((payment, index) => credit(payment, `B${index}`)),
    { cents: 25_000, narrative: reference },
  ];
  for (const again of [entries, entries]) await importing(again);
  await importing(entries.toReversed(), 'WEEK');
  expect(await standing()).toEqual(['2750.00', []]);

  const { items } = await listEvents(books.service.state, { tenant: 'acme' }, { limit: 50 });
  const told = (under: string) => items.filter(({ data }) => data.reference === under);
  const event = (amount: string) => [
    { type: 'account.deposited', data: { accountId: books.accountId, amount: { amount } } },
  ];
  expect([items.length, told('B0'), told('OPENING')]).toMatchObject([8, event('250.00'), event('1000.00')]);
});

test('credits nobody for a reference that proves too little, and shows who paid', async () => {
  const [second, inPounds] = [await books.newAccount(), await books.newAccount('Amira Haddad', 'GBP')];
  const texts = [
    `${reference.slice(0, 3)}${(Number(reference[3]) + 1) % 10}${reference.slice(4)}`,
    fundingReferenceOf(`acc_${'1'.repeat(24)}`),
    `${reference} and ${second.fundingReference}`,
    inPounds.fundingReference,
  ];
  await importing([
    ...texts.map((text) => credit({ text, payer: 'Jonas Weber' }, text.slice(-9))),
    credit({ text: reference, returnReason: 'AC04' }),
    { cents: 3_000, narrative: reference, payments: [{ cents: 1_000 }, { cents: 2_000 }] },
  ]);
  expect([await books.ledgerBalance(FLOAT), await books.openReasons()]).toEqual([
    '1000.00',
    Array(7).fill('unmatched_credit'),
  ]);
  expect((await books.openCases()).map(({ details }) => details)).toEqual(
    expect.arrayContaining(texts.map((text) => expect.objectContaining({ payer: 'Jonas Weber', text }))),
  );
});

describe.each<[string, () => string]>([
  ["the bank's reference", () => 'b1'],
  ['its text', () => `Top-up ${reference}`],
  ['the funding reference', () => reference],
  ['the funding reference as it is printed', () => printed().toLowerCase()],
])('a credit that a person books under %s', (_, under) => {
  const book = () => books.book('deposit', '250.00', under());

  test('is matched if they were first', async () => {
    await book();
    await importing([credit()]);
    expect(await standing()).toEqual(['1250.00', []]);
  });

  test('is refused if the import was', async () => {
    await importing([credit()]);
    await expect(book()).rejects.toMatchObject({ code: 'reference_used' });
  });

  test('is deposited once if they book it just as the import commits', async () => {
    const { store } = books.service;
    const commit = store.commit.bind(store);
    let isBooked = false;
    store.commit = async (build) => {
      if (!isBooked && (await build()).some(({ action }) => action.Put?.Item?.kind === 'deposit')) {
        isBooked = true;
        await book();
      }
      return commit(build);
    };
    await importing([credit()]);
    expect(await books.customerBalance()).toBe('1250.00');
  });
});

test('holds a credit that may be a deposit booked in other words', async () => {
  const { id: journalId } = await books.book('deposit', '250.00', 'As agreed by phone');
  const { breaks } = await importing([credit()]);
  expect(await standing()).toEqual(['1250.00', ['possible_duplicate']]);
  await expect(
    books.act(breaks[0]!.caseId!, 'resolve', { journalId: books.opening.id }),
  ).rejects.toMatchObject({ code: 'link_does_not_add_up' });
  await books.act(breaks[0]!.caseId!, 'resolve', { journalId });
  await importing([credit(), credit(undefined, 'B2')], 'WEEK');
  expect(await standing()).toEqual(['1500.00', []]);
});

test('does not deposit again a credit whose deposit a person reversed', async () => {
  await importing([credit()]);
  const { pk } = (await books.items('journals')).find(({ actor }) => actor === 'saga')!;
  await books.reverse(`${pk}:deposit`);
  await importing([credit()], 'WEEK');
  expect(await books.customerBalance()).toBe('1000.00');
});

describe('in live mode, a payer', () => {
  const paidBy = (payer: string, bankRef = 'B1') => credit({ text: reference, payer }, bankRef);

  test.each(['FISCHER, LENA', 'Frau Dr. Lena Fischer'])(
    'who is the holder, as %s, is deposited and named',
    async (name) => {
      await importing([paidBy(name)]);

      const { items } = await listEvents(books.service.state, { tenant: 'acme' }, { limit: 50 });
      expect(await standing()).toEqual(['1250.00', []]);
      expect(items.map(({ data }) => data.payer)).toContainEqual({ name });
    },
  );

  test('who is not makes a case, until the account lists them', async () => {
    await importing([paidBy('Tom Fischer')]);
    expect(await standing()).toEqual(['1000.00', ['third_party_payer']]);

    await setPayers(books.service, books.accountId, [{ name: 'Tom Fischer' }]);
    await importing([paidBy('Tom Fischer'), paidBy('Acme AG', 'B2')], 'WEEK');

    expect(await standing()).toEqual(['1250.00', ['third_party_payer']]);
  });
});

test('reads as much for a credit however many the account has had', async () => {
  const { state } = books.service;
  const [query, getMany] = [state.query.bind(state), state.getMany.bind(state)];
  let read = 0;
  state.query = async (asked) => ((items) => ((read += items.length), items))(await query(asked)) as never;
  state.getMany = async (keys) => ((read += keys.length), getMany(keys)) as never;
  const readFor = async (day: string, count = 1) => {
    read = 0;
    await importing(
      Array.from({ length: count }, (_, at) => ({ ...credit(undefined, `${day}-${at}`), day })),
      day,
    );
    return read;
  };

  await readFor('2026-02-25');
  const before = await readFor('2026-02-26');
  await readFor('2026-02-27', 10);

  expect([await readFor('2026-02-28'), await books.customerBalance()]).toEqual([before, '4250.00']);
});

describe('allocate', () => {
  const entries = [single(25_000, { text: 'Rent', payer: 'Jonas Weber' }, { bankRef: 'B1' })];
  const opened = async () => (await importing(entries)).breaks[0]!.caseId!;
  const allocate = (id: string, accountId = books.accountId) => books.act(id, 'allocate', { accountId });

  test('books the credit once, whoever else allocates, imports or books it', async () => {
    const [id, other] = [await opened(), (await books.newAccount()).id];
    await Promise.allSettled([allocate(id), allocate(id, other)]);
    expect(await importing(entries, 'WEEK')).toMatchObject({ matched: { deposit: 1 }, breaks: [] });
    for (const accountId of [books.accountId, other]) {
      await expect(books.book('deposit', '250.00', 'B1', accountId)).rejects.toMatchObject({
        code: 'reference_used',
      });
    }
    expect([await books.ledgerBalance(FLOAT), await books.openReasons()]).toEqual(['1250.00', []]);
  });

  test.each(['B1', 'rent'])(
    'only matches a credit that was meanwhile booked by hand under %s',
    async (under) => {
      const id = await opened();
      await books.book('deposit', '250.00', under);
      await allocate(id);
      expect(await standing()).toEqual(['1250.00', []]);
    },
  );

  test('opens the entry again when its deposit is reversed, so that it can go to the right customer', async () => {
    const [id, wrong] = [await opened(), (await books.newAccount()).id];
    await allocate(id, wrong);
    const [entry] = await books.allEntries();

    await books.reverse(entry!.link!.journalIds[0]!);
    expect(await books.openReasons()).toEqual(['unmatched_credit']);
    await importing(entries);
    await allocate(id);

    expect([await books.customerBalance(wrong), ...(await standing())]).toEqual(['0.00', '1250.00', []]);
    expect(await books.unlinkedJournals()).toMatchObject([{ id: books.opening.id }]);
  });

  test('refuses an account that cannot have it, and a case that is no credit', async () => {
    const id = await opened();
    const refusal = (code: string) => ({ code });
    await expect(allocate(id, 'acc_0')).rejects.toMatchObject(refusal('account_not_found'));
    await expect(allocate(id, (await books.newAccount('A', 'GBP')).id)).rejects.toMatchObject(
      refusal('currency_mismatch'),
    );
    await books.book('deposit', '250.00', 'B1');
    await expect(allocate(id, (await books.newAccount()).id)).rejects.toMatchObject(
      refusal('reference_used'),
    );
    const { breaks } = await importing([{ cents: -200 }], 'FEES');
    await expect(allocate(breaks[0]!.caseId!)).rejects.toMatchObject(refusal('action_does_not_fit'));
  });
});
