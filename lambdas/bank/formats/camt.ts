import { readMessage, versionFlaws, type XmlElement } from '../../partners/iso20022/read-xml';
import { formatBankAmount } from './amount';
import { type Detail, readCurrency, readDetail, readSignedAmount } from './camt-detail';
import { type Entry, readDay, readEntry } from './camt-entry';
import { checkCounts, MAX_UNPACKED_MEGABYTES, quoted } from './limits';
import type { BankFormat, ParsedStatement } from './port';

interface MessageType {
  readonly name: string;
  readonly kind: ParsedStatement['kind'];
  /** The element that holds one account's entries. */
  readonly part: string;
}

const TYPES = new Map<string, MessageType>([
  ['BkToCstmrAcctRpt', { name: 'camt.052', kind: 'report', part: 'Rpt' }],
  ['BkToCstmrStmt', { name: 'camt.053', kind: 'statement', part: 'Stmt' }],
  ['BkToCstmrDbtCdtNtfctn', { name: 'camt.054', kind: 'notification', part: 'Ntfctn' }],
]);
const VERSIONS = ['02', '03', '04', '05', '06', '07', '08', '09', '10', '11', '12', '13'];

export const camt: BankFormat = {
  name: 'camt',
  // Any XML, so that another message is refused by its name.
  recognises: (head) => /^\W*?</.test(Buffer.from(head).toString('latin1')),
  async *read(bytes) {
    yield* await readStatements(bytes);
  },
};

/** One pass, which keeps only a small record of each entry. */
async function readStatements(bytes: AsyncIterable<Uint8Array>): Promise<ParsedStatement[]> {
  const statements: ParsedStatement[] = [];
  // Where each element that carries money belongs. One found elsewhere would be missed, so it is refused.
  const parents = new Map([['TxDtls', 'NtryDtls']]);
  let [entries, details]: [Entry[], Detail[]] = [[], []];
  let payments = 0;
  const message = await readMessage(bytes, {
    maxMegabytes: MAX_UNPACKED_MEGABYTES,
    mayBeWrapped: true,
    onMessage: (element) => {
      const { part } = typeOf(element);
      parents.set(part, element.name).set('Ntry', part);
    },
    consume: (element) => {
      const parent = parents.get(element.name);
      if (!parent) return false;
      if (element.parent?.name !== parent) throw element.unreadable(`must be directly inside ${parent}`);
      if (element.name === 'TxDtls') {
        details.push(readDetail(element));
      } else if (element.name === 'Ntry') {
        entries.push(readEntry(element, entries.length + 1, details));
        payments += Math.max(1, details.length);
        details = [];
      } else {
        statements.push(readStatement(element, element.parent, entries));
        entries = [];
      }
      checkCounts(payments + details.length, statements.length);
      return true;
    },
  });
  if (statements.length === 0) throw message.unreadable(`has no ${typeOf(message).part}`);
  return statements;
}

function typeOf(message: XmlElement): MessageType {
  const type = TYPES.get(message.name);
  if (!type) throw message.unreadable('is not a camt.053, camt.052 or camt.054 message');
  return type;
}

function readStatement(element: XmlElement, message: XmlElement, entries: readonly Entry[]): ParsedStatement {
  const { name, kind, part } = typeOf(message);
  const id = element.text('Id');
  const iban = element.text('Acct/Id/IBAN')?.replace(/\s/g, '').toUpperCase();
  const account = iban ?? element.text('Acct/Id/Othr/Id');
  if (!id) throw element.unreadable('has no Id');
  if (!account) throw element.unreadable('names no account');

  const { opening, closing } = findBalances(element);
  const stated = [opening, closing].map((balance) => balance && readSignedAmount(balance));
  const first = stated[0] ?? stated[1] ?? entries.find(({ isBooked }) => isBooked) ?? entries[0];
  const currency = readCurrency(element, element.text('Acct/Ccy') ?? first?.currency);
  const [from, to] = stated.map((each) => (each?.currency === currency ? formatBankAmount(each) : undefined));

  const versions = VERSIONS.map((version) => `${name}.001.${version}`);
  const flaws = versionFlaws(message, versions);
  for (const balance of stated)
    if (balance && balance.currency !== currency)
      flaws.push(`A balance is in ${balance.currency}, not ${currency}.`);
  const [pagination] = [...element.all(`${part}Pgntn`), ...message.all('GrpHdr/MsgPgntn')];
  const page = pagination?.text('PgNb') ?? '1';
  if (!/^\d{1,5}$/.test(page)) throw element.unreadable(`has the page number ${quoted(page)}`);
  const hasMore = ['false', '0'].includes(pagination?.text('LastPgInd') ?? '');
  const isLastPage = !hasMore && !(kind === 'statement' && closing && isInterim(closing));
  const claimed = element.text('TxsSummry/TtlNtries/NbOfNtries');
  if (claimed && Number(claimed) !== entries.length)
    flaws.push(`The summary counts ${quoted(claimed)} entries, but there are ${entries.length}.`);
  const unbooked = entries.filter(({ isBooked }) => !isBooked).length;
  if (unbooked > 0) flaws.push(`Entries that are not booked were left out: ${unbooked}.`);
  const sequence = element.text('ElctrncSeqNb', 'LglSeqNb') ?? '';

  return {
    kind,
    id,
    account,
    currency,
    page: Math.max(1, Number(page)),
    isLastPage,
    sequence: /^\d{1,15}$/.test(sequence) ? Number(sequence) : undefined,
    opening: from,
    closing: to,
    closedOn: closing && readDay(closing, 'Dt'),
    entries: entries.length,
    lines: entries.flatMap(({ lines }) => lines),
    flaws: [...flaws, ...entries.flatMap(({ flaw }) => flaw ?? [])],
  };
}

/** Pages are joined by interim balances, which are a page's own where it also repeats the statement's. */
function findBalances(statement: XmlElement): { opening?: XmlElement; closing?: XmlElement } {
  const ofType = (type: string): XmlElement[] =>
    statement.all('Bal').filter((balance) => balance.text('Tp/CdOrPrtry/Cd') === type);
  const own = (type: string): XmlElement | undefined => ofType(type).find(isInterim) ?? ofType(type)[0];
  const interim = ofType('ITBD');
  const closing = own('CLBD') ?? interim.pop();
  return { opening: own('OPBD') ?? own('PRCD') ?? interim[0], closing };
}

function isInterim(balance: XmlElement): boolean {
  return balance.text('Tp/SubTp/Cd') === 'INTM' || balance.text('Tp/CdOrPrtry/Cd') === 'ITBD';
}
