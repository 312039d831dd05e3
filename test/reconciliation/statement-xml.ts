import { OUR_IBAN } from '../partners/sepa/bank-files';
import { decimal } from './books';

// A camt.053, 052 or 054 with all that banks vary. Amounts are in cents, and a debit is negative.

export interface Payment {
  /** As the detail states it, which may be without its charge. */
  cents?: number;
  endToEndId?: string;
  bankRef?: string;
  text?: string;
  payer?: string;
  /** Itemised, and included in the entry's amount. */
  charge?: number;
  returnReason?: string;
  /** More of the detail's Refs, and more of its elements. */
  refs?: string;
  xml?: string;
}

export interface Entry {
  cents: number;
  day?: string;
  bankRef?: string;
  entryRef?: string;
  /** The sub-family of its transaction code. */
  code?: string;
  ownCode?: string;
  isReversal?: boolean;
  charge?: number;
  narrative?: string;
  /** For a batch that it does not itemise. */
  count?: number;
  payments?: Payment[];
}

export interface Sheet {
  id?: string;
  iban?: string;
  /** @default a statement. The first sheet's decides for the file */
  kind?: 'report' | 'notification';
  page?: number;
  isLastPage?: boolean;
  opening?: number;
  closedOn?: string;
  entries: Entry[];
  /** Not booked yet. */
  pending?: Entry[];
}

const DAY = '2026-03-02';

const MESSAGES = {
  statement: ['053', 'BkToCstmrStmt', 'Stmt'],
  report: ['052', 'BkToCstmrAcctRpt', 'Rpt'],
  notification: ['054', 'BkToCstmrDbtCdtNtfctn', 'Ntfctn'],
} as const;

const tag = (name: string, content?: string | number | false) =>
  content ? `<${name}>${content}</${name}>` : '';
const amount = (cents: number) => `<Amt Ccy="EUR">${decimal(Math.abs(cents))}</Amt>`;
const signed = (cents: number) => amount(cents) + tag('CdtDbtInd', cents < 0 ? 'DBIT' : 'CRDT');

/** An entry of one payment, whose detail states the entry's amount. */
export function single(cents: number, payment: Payment = {}, entry: Partial<Entry> = {}): Entry {
  return { cents, payments: [{ cents, ...payment }], ...entry };
}

export function statementXml(sheets: Sheet | Sheet[], version: '02' | '08' = '08') {
  const isOld = version === '02';
  const kind = [sheets].flat()[0]?.kind ?? 'statement';
  const [number, message, part] = MESSAGES[kind];
  const charges = (cents?: number) =>
    cents
      ? tag('Chrgs', isOld ? signed(-cents) : tag('Rcrd', signed(-cents) + tag('ChrgInclInd', 'true')))
      : '';
  const payment = (each: Payment) =>
    tag(
      'TxDtls',
      tag(
        'Refs',
        tag('AcctSvcrRef', each.bankRef) +
          tag('EndToEndId', each.endToEndId ?? 'NOTPROVIDED') +
          (each.refs ?? ''),
      ) +
        (each.cents ? (isOld ? tag('AmtDtls', tag('TxAmt', amount(each.cents))) : signed(each.cents)) : '') +
        charges(each.charge) +
        tag('RltdPties', tag('Dbtr', isOld ? tag('Nm', each.payer) : tag('Pty', tag('Nm', each.payer)))) +
        tag('RmtInf', tag('Ustrd', each.text)) +
        tag('RtrInf', tag('Rsn', tag('Cd', each.returnReason))) +
        (each.xml ?? ''),
    );
  const code = ({ code: subFamily, ownCode }: Entry) =>
    tag(
      'Domn',
      subFamily && tag('Cd', 'PMNT') + tag('Fmly', tag('Cd', 'ICDT') + tag('SubFmlyCd', subFamily)),
    ) + tag('Prtry', tag('Cd', ownCode));
  const entry = (each: Entry, status: string) =>
    tag(
      'Ntry',
      tag('NtryRef', each.entryRef) +
        signed(each.cents) +
        tag('RvslInd', each.isReversal && 'true') +
        tag('Sts', isOld ? status : tag('Cd', status)) +
        tag('BookgDt', tag('Dt', each.day ?? DAY)) +
        tag('AcctSvcrRef', each.bankRef) +
        `<BkTxCd>${code(each)}</BkTxCd>` +
        charges(each.charge) +
        tag(
          'NtryDtls',
          tag('Btch', tag('NbOfTxs', each.count)) + (each.payments ?? []).map(payment).join(''),
        ) +
        tag('AddtlNtryInf', each.narrative),
    );
  const sheet = ({
    id = 'STATEMENT-1',
    iban = OUR_IBAN,
    page,
    isLastPage,
    pending = [],
    opening = 500_000,
    closedOn = DAY,
    entries,
  }: Sheet) => {
    const balance = (type: string, cents: number) =>
      tag(
        'Bal',
        tag('Tp', tag('CdOrPrtry', tag('Cd', type))) + signed(cents) + tag('Dt', tag('Dt', closedOn)),
      );
    const closing = entries.reduce((sum, { cents }) => sum + cents, opening);
    const pagination = tag('PgNb', page) + tag('LastPgInd', isLastPage !== undefined && `${isLastPage}`);
    const balances = balance('OPBD', opening) + balance(kind === 'report' ? 'ITBD' : 'CLBD', closing);
    return `<${part}>${tag('Id', id)}${tag(`${part}Pgntn`, pagination)}${tag('Acct', tag('Id', tag('IBAN', iban)) + tag('Ccy', 'EUR'))}
${kind === 'notification' ? '' : balances}
${[...entries.map((each) => entry(each, 'BOOK')), ...pending.map((each) => entry(each, 'PDNG'))].join('\n')}</${part}>`;
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.${number}.001.${version}"><${message}>
${[sheets].flat().map(sheet).join('\n')}
</${message}></Document>\n`;
}
