import anyAscii from 'any-ascii';
import { derivedId, formatAmount, parseAmount } from 'counterpost/runtime';
import { amountOf, CURRENCY, type Order, type OrderLine, SELLER, totalOf } from '../order';
import { digitsOf, type Envelope, OUTSIDE_UNOC, type Segment, writeInterchange } from './syntax';

// D.96A has no message for a credit note: it is an INVOIC whose BGM says 381. Its amounts stay positive.
const DOCUMENTS = {
  invoice: { code: '380', prefix: 'INV' },
  credit_note: { code: '381', prefix: 'CN' },
} as const;

export type DocumentKind = keyof typeof DOCUMENTS;

const MUTUALLY_DEFINED = 'ZZZ';
const NAME_LINES = /.{1,35}/g;
const MAX_NAME_LINES = 5;

export function envelopeOf(order: Order, kind: DocumentKind): Envelope {
  return {
    reference: derivedId('edi', order.id, kind).slice(-14).toUpperCase(),
    sender: [SELLER.ediId, MUTUALLY_DEFINED],
    recipient: [order.customer.ediId, MUTUALLY_DEFINED],
  };
}

/** An order's invoice, or the credit note for all of it, as an interchange that asks for a CONTRL. */
export function writeInvoic(order: Order, kind: DocumentKind, issuedAt: number): Buffer {
  const numberOf = (document: DocumentKind): string => `${DOCUMENTS[document].prefix}-${order.id}`;
  const credited: Segment[] = kind === 'credit_note' ? [['RFF', ['IV', numberOf('invoice')]]] : [];
  const body: Segment[] = [
    ['BGM', DOCUMENTS[kind].code, numberOf(kind), '9'],
    ['DTM', ['137', digitsOf(issuedAt).slice(0, 8), '102']],
    ['RFF', ['ON', order.id]],
    ...credited,
    party('SU', SELLER),
    party('BY', order.customer),
    ['CUX', ['2', CURRENCY, '4']],
    ...order.lines.flatMap(lineSegments),
    ['UNS', 'S'],
    ['MOA', ['77', formatAmount(totalOf(order).amountMinor, CURRENCY)]],
  ];
  const type = ['INVOIC', 'D', '96A', 'UN'];
  return writeInterchange(envelopeOf(order, kind), issuedAt, { type, body, wantsContrl: true });
}

function party(role: string, { ediId, name }: { ediId: string; name: string }): Segment {
  const latin = name.normalize('NFC').replace(/\s+/g, ' ').replace(OUTSIDE_UNOC, anyAscii);
  const lines = latin.replace(OUTSIDE_UNOC, '').match(NAME_LINES) ?? [];
  return ['NAD', role, [ediId, '', '92'], '', lines.slice(0, MAX_NAME_LINES)];
}

function lineSegments(line: OrderLine, index: number): Segment[] {
  return [
    ['LIN', `${index + 1}`, '', [line.sku, 'SA']],
    ['QTY', ['47', `${line.quantity}`]],
    ['MOA', ['203', formatAmount(amountOf(line), CURRENCY)]],
    ['PRI', ['AAA', formatAmount(parseAmount(line.unitPrice, CURRENCY), CURRENCY)]],
  ];
}
