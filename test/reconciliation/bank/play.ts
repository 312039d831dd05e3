import { reportUnseen } from '../../../lambdas/reconciliation/unseen';
import { Random } from '../../../lib/testing/faults/random';
import { OUR_IBAN } from '../../partners/sepa/bank-files';
import { cents, closeBooks, decimal, FLOAT, openBooks } from '../books';
import { statementXml } from '../statement-xml';
import { CUSTOMERS, type Deposit, type Happening, historyOf, type Payout, TRANSFER_FEE } from './history';
import { type Desk, follow } from './operator';
import { brokenAtRest, brokenMeanwhile, OPERATING } from './promises';
import { type Download, downloadsOf, entriesOf, OTHER_IBAN, styleOf, type Truth } from './rendering';

const OPENING = 100_000;
const MAX_ROUNDS = 6;

/** A run is named `<history>/<rendering>`. The same name makes the same choices, though ids and races may differ. */
export async function play(run: string) {
  const [historySeed = 0, rendering = 0] = run.split('/').map(Number);
  const history = historyOf(historySeed);
  const random = new Random(historySeed * 7919 + rendering * 104_729 + 1);
  const style = styleOf(random);
  const trace = [JSON.stringify(style), ...history.map((each) => JSON.stringify(each))];
  const problems: string[] = [];
  const reasons: string[] = [];
  try {
    await playOut({ history, style, random, trace, problems, reasons });
  } catch (error) {
    problems.push(`It stopped: ${(error as Error).message}`);
  } finally {
    await closeBooks();
  }
  return { run, style, trace, problems: [...new Set(problems)], reasons };
}

async function playOut({ history, style, random, trace, problems, reasons }) {
  const other = style.otherAccount === 'in the books' && { [OTHER_IBAN]: [OPERATING] };
  const books = await openBooks({ bankAccounts: { [OUR_IBAN]: [FLOAT], ...other } });
  const accounts = [{ id: books.accountId, fundingReference: books.fundingReference }];
  for (const name of CUSTOMERS.slice(1)) accounts.push(await books.newAccount(name));
  const payouts: Payout[] = history.filter(({ kind }) => kind === 'payout');
  const transfers = new Map<Payout, { id: string; ref: string }>();
  for (const payout of payouts) transfers.set(payout, await books.sent(decimal(payout.cents + TRANSFER_FEE)));
  const report = (payout: Payout) =>
    books.report(transfers.get(payout)!, payout.fate === 'rejected' ? 'rejected' : 'paid');
  for (const payout of payouts) if (payout.isReported) await report(payout);

  const given = {
    payoutRef: (payout: Payout) => transfers.get(payout)!.ref,
    fundingReference: (customer: number) => accounts[customer]!.fundingReference,
  };
  const rendered = entriesOf(history, style, given, random);
  const downloads = downloadsOf(rendered, OPENING, random);
  const entries = rendered.groups.flat();
  const importing = ({ sheets, version }: Download) => books.importing(statementXml(sheets, version));
  const sheetOf =
    ({ details }) =>
    (sheet) =>
      sheet.id === details.statement && sheet.iban === details.account && (sheet.page ?? 1) === details.page;
  const downloadOf = (found) => downloads.find(({ sheets }) => sheets.some(sheetOf(found)));
  const desk: Desk = {
    books,
    meantFor: new Map(),
    allocated: new Set(),
    prefersAllocating: random.below(2) === 0,
    accountOf: (happening) => accounts[happening.kind === 'deposit' ? happening.customer : 0]!.id,
    transferOf: (payout) => transfers.get(payout)!.id,
    importAgain: (found) => importing(downloadOf(found)!),
    truthOf: (found) =>
      truthIn(
        downloadOf(found)?.sheets.find(sheetOf(found))!.entries[found.details.entry - 1]?.truths,
        found,
      ),
  };

  const mistyped = new Set<string>();
  /** Books as a person would who has seen the money in the bank's portal. A refusal stops them. */
  async function bookByHand(happening: Happening, index: number) {
    const entry = entries.find(({ truths }) => truths.some(({ of }) => of === happening))!;
    const { bankRef } = entry;
    const { under = 'bank reference', byHand, customer = 0 } = happening as Deposit;
    const text = rendered.texts.get(happening)!;
    // A person can book under a reference that many entries share only where the bank names each payer.
    const isUsable = bankRef && (style.bankRefs === 'unique' || style.texts !== 'narrative');
    const ownWords = under === 'own words' && byHand === 'before';
    const reference = ownWords
      ? `As agreed ${index}`
      : under === 'bank reference' && isUsable
        ? bankRef
        : text;
    const book = (amount: number, to: number) =>
      books
        .book(happening.kind as 'deposit', decimal(amount), reference, accounts[to % accounts.length]!.id)
        .catch((error) => (error.code === 'reference_used' ? undefined : Promise.reject(error)));
    const booked = await book(happening.cents * (byHand === 'with a typo' ? 10 : 1), customer);
    trace.push(`by hand: ${happening.kind} under "${reference}": ${booked?.id ?? 'refused'}`);
    if (booked) desk.meantFor.set(booked.id, happening);
    if (booked && byHand === 'with a typo') mistyped.add(booked.id);
    if (booked && byHand === 'twice') await book(happening.cents, customer + 1);
  }

  async function work() {
    const open = await books.openCases();
    for (const { id } of open) {
      const found = await books.openCase(id);
      if (!found) continue;
      trace.push(
        `case: ${found.reason} ${found.amount?.amount} (${desk.truthOf(found)?.is}) ${JSON.stringify(found.details)}`,
      );
      const problem = await follow(desk, found);
      if (problem) problems.push(problem);
    }
    return open.length;
  }

  const world = { books, history, accounts, transfers, opening: OPENING, meantFor: desk.meantFor };
  for (const [index, each] of history.entries()) {
    if (each.isBooked || ['before', 'twice', 'with a typo'].includes(each.byHand))
      await bookByHand(each, index);
  }
  const worksDaily = random.below(2) === 0;
  for (const download of downloads) {
    const times = random.below(6) === 0 ? 2 : 1;
    trace.push(`import, ${times} at once:\n${statementXml(download.sheets, download.version)}`);
    await Promise.all(Array.from({ length: times }, () => importing(download)));
    if (worksDaily) await work();
    problems.push(...(await brokenMeanwhile(world)));
  }
  for (const [index, each] of history.entries()) {
    if (each.byHand === 'after' && each.quotes === 'reference') await bookByHand(each, index);
  }
  for (const payout of payouts) if (!payout.isReported && payout.fate === 'rejected') await report(payout);
  for (let round = 0; round < MAX_ROUNDS && problems.length === 0; round++) if ((await work()) === 0) break;

  // The month's end: one more download of everything must move nothing, and leave no journal unshown.
  const journals = (await books.items('journals')).length;
  const sheet = { id: 'MONTH', iban: OUR_IBAN, opening: OPENING, closedOn: '2026-03-31', entries };
  downloads.push({ version: '08', sheets: [sheet] });
  await importing(downloads.at(-1)!);
  if ((await books.items('journals')).length > journals)
    problems.push("The month's statement booked something again.");
  // What a person booked again after booking it themselves shows only in a later import.
  for (const found of await books.openCases()) if (found.reason === 'booked_twice') await follow(desk, found);
  const { items: unseen } = await reportUnseen(books.service, { account: FLOAT, to: '2026-03-31' });
  for (const { journalId, caseId } of unseen) {
    // No line may point to a mistyped amount, as under a reference that a whole day shares. Then this search finds it.
    if (mistyped.has(journalId)) await books.reverse(journalId);
    if (journalId === books.opening.id || mistyped.has(journalId)) await books.act(caseId, 'resolve');
  }
  const sum = (booked) => booked.reduce((total, entry) => total + entry.cents, 0);
  const balances = { [FLOAT]: OPENING + sum(entries), [OPERATING]: other ? sum(rendered.elsewhere) : 0 };
  problems.push(...(await brokenAtRest(world, balances)));
  reasons.push(
    ...(await books.cases())
      .map(({ reason }) => reason)
      .filter((reason) => reason !== 'missing_from_statement'),
  );
}

function truthIn(truths: Truth[] = [], { amount, details }) {
  const signed = cents(amount?.amount ?? '0') * (details.direction === 'debit' ? -1 : 1);
  const fits = truths.filter((truth) => truths.length === 1 || truth.cents === signed);
  const named = fits.find(
    ({ payment }) =>
      payment &&
      payment.payer === details.payer &&
      payment.text === details.text &&
      payment.endToEndId === details.paymentRef,
  );
  // A second debit that was matched first leaves the first, with its charge, as the duplicate.
  return named ?? fits[0] ?? truths[0];
}
