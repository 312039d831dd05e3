import type { Currency } from '../money/currency';
import {
  type Bytes,
  readMessage,
  UnreadableFile,
  versionFlaws,
  type XmlElement,
} from '../partners/iso20022/read-xml';
import { type BankAmount, formatBankAmount, quoted, readCurrency, readSignedAmount } from './bank-amount';
import { type Detail, readDetail, type ReportFlaw } from './camt053-detail';
import { type Entry, readDay, readEntry } from './camt053-entry';
import { MAX_LINES, MAX_MEGABYTES, MAX_NAME_LENGTH, MAX_STATEMENTS, type Statement } from './statement';

const VERSIONS = ['camt.053.001.02', 'camt.053.001.04', 'camt.053.001.08'];
const MAX_FLAWS = 20;

/** Where each element that carries money belongs. One found elsewhere would be missed, so it is refused. */
const PARENTS = new Map([
  ['Stmt', 'BkToCstmrStmt'],
  ['Ntry', 'Stmt'],
  ['TxDtls', 'NtryDtls'],
]);

/** How much has been read. The documents of one archive share it, and so share the limits. */
export interface Tally {
  payments: number;
  statements: number;
}

export function checkLimits({ payments, statements }: Tally): void {
  const refuse = (limit: number, what: string): never => {
    const over = `${limit.toLocaleString('en-US')} ${what}`;
    throw new UnreadableFile(`The file has over ${over}. Ask the bank for shorter periods.`);
  };
  if (payments > MAX_LINES) refuse(MAX_LINES, 'payments');
  if (statements > MAX_STATEMENTS) refuse(MAX_STATEMENTS, 'statements');
}

/** Reads a camt.053 in one pass, keeping only a small record of each entry. Throws `UnreadableFile`. */
export async function readStatements(
  bytes: Bytes,
  tally: Tally = { payments: 0, statements: 0 },
): Promise<Statement[]> {
  const statements: Statement[] = [];
  let entries: Entry[] = [];
  let details: Detail[] = [];
  let flaws: string[] = [];
  const report: ReportFlaw = ({ line }, flaw) => flaws.push(`Line ${line}: ${flaw}`);

  const message = await readMessage(bytes, {
    maxMegabytes: MAX_MEGABYTES,
    onMessage: (element) => {
      if (element.name !== 'BkToCstmrStmt') throw element.unreadable('is not a camt.053 statement');
    },
    consume: (element) => {
      const parent = PARENTS.get(element.name);
      if (!parent) return false;
      if (element.parent?.name !== parent) throw element.unreadable(`must be directly inside ${parent}`);
      if (element.name === 'TxDtls') {
        details.push(readDetail(element, report));
      } else if (element.name === 'Ntry') {
        const entry = readEntry(element, { entry: entries.length + 1, details }, report);
        entries.push(entry);
        tally.payments += Math.max(1, details.length, entry.lines.length);
        details = [];
      } else {
        statements.push(readStatement(element, element.parent, entries, flaws));
        tally.statements++;
        [entries, flaws] = [[], []];
      }
      checkLimits({ ...tally, payments: tally.payments + details.length });
      return true;
    },
  });
  if (statements.length === 0) throw message.unreadable('has no Stmt');
  return statements;
}

function readStatement(
  element: XmlElement,
  message: XmlElement,
  entries: readonly Entry[],
  entryFlaws: readonly string[],
): Statement {
  const id = element.text('Id');
  const account = element.text('Acct/Id/IBAN')?.replace(/\s/g, '').toUpperCase();
  const accountId = account ?? element.text('Acct/Id/Othr/Id');
  if (!id) throw element.unreadable('has no Id');
  if (!accountId) throw element.unreadable('names no account');
  if (Math.max(id.length, accountId.length) > MAX_NAME_LENGTH) {
    throw element.unreadable(`has an Id or an account of over ${MAX_NAME_LENGTH} characters`);
  }

  const { opening, closing, closedOn } = readBalances(element);
  const booked = entries.flatMap((entry) => entry.booked ?? []);
  const currency = readCurrency(
    element,
    element.text('Acct/Ccy') ?? (opening ?? closing ?? booked[0])?.currency,
  );
  const own = booked.filter((amount) => amount.currency === currency);
  const net = { currency, units: own.reduce((sum, { units }) => sum + units, 0n) };
  const imbalances = imbalancesOf({ opening, closing, net, foreignEntries: booked.length - own.length });

  const flaws = [...versionFlaws(message, VERSIONS), ...imbalances];
  const claimed = element.text('TxsSummry/TtlNtries/NbOfNtries');
  if (claimed && Number(claimed) !== entries.length) {
    flaws.push(`The summary counts ${quoted(claimed)} entries, but there are ${entries.length}.`);
  }
  if (booked.length < entries.length) {
    flaws.push(`Entries that are not booked were left out: ${entries.length - booked.length}.`);
  }
  flaws.push(...entryFlaws.slice(0, MAX_FLAWS));
  if (entryFlaws.length > MAX_FLAWS) flaws.push(`And ${entryFlaws.length - MAX_FLAWS} more.`);

  return {
    id,
    account: accountId,
    page: readPage(element, message),
    currency,
    opening: formatIn(currency, opening),
    closing: formatIn(currency, closing),
    closedOn,
    entries: entries.length,
    net: formatBankAmount(net),
    addsUp: imbalances.length === 0,
    lines: entries.flatMap((entry) => entry.lines),
    flaws,
    sequence: readSequence(element),
  };
}

interface Balances {
  readonly opening?: BankAmount;
  readonly closing?: BankAmount;
  readonly closedOn?: string;
}

function readBalances(statement: XmlElement): Balances {
  const ofType = (type: string): XmlElement[] =>
    statement.all('Bal').filter((balance) => balance.text('Tp/CdOrPrtry/Cd') === type);
  // The pages of a long statement are joined by interim balances.
  const interim = ofType('ITBD');
  const opening = ofType('OPBD')[0] ?? ofType('PRCD')[0] ?? interim.shift();
  const closing = ofType('CLBD')[0] ?? interim.pop();
  return {
    opening: opening && readSignedAmount(opening),
    closing: closing && readSignedAmount(closing),
    closedOn: closing && readDay(closing, 'Dt'),
  };
}

function imbalancesOf(totals: Balances & { net: BankAmount; foreignEntries: number }): string[] {
  const { opening, closing, net, foreignEntries } = totals;
  const { currency } = net;
  const problems = Object.entries({ opening, closing }).flatMap(([name, balance]) => {
    if (!balance) return [`The statement has no ${name} balance.`];
    return balance.currency === currency
      ? []
      : [`The ${name} balance is in ${balance.currency}, not ${currency}.`];
  });
  if (opening && closing && problems.length === 0 && opening.units + net.units !== closing.units) {
    const [from, by, to] = [opening, net, closing].map(formatBankAmount);
    const expected = formatBankAmount({ currency, units: opening.units + net.units });
    problems.push(
      `The opening balance ${from} and the entries ${by} make ${expected}, but it closes at ${to}.`,
    );
  }
  if (foreignEntries > 0) {
    problems.push(`Entries that are not in ${currency} were left out of the net: ${foreignEntries}.`);
  }
  return problems;
}

function readPage(statement: XmlElement, message: XmlElement): number {
  const page = statement.text('StmtPgntn/PgNb') ?? message.text('GrpHdr/MsgPgntn/PgNb') ?? '1';
  if (!/^\d{1,5}$/.test(page)) throw statement.unreadable(`has the page number ${quoted(page)}`);
  return Number(page);
}

function readSequence(statement: XmlElement): number | undefined {
  const number = statement.text('ElctrncSeqNb') ?? statement.text('LglSeqNb') ?? '';
  return /^\d{1,15}$/.test(number) ? Number(number) : undefined;
}

function formatIn(currency: Currency, balance: BankAmount | undefined): string | undefined {
  return balance?.currency === currency ? formatBankAmount(balance) : undefined;
}
