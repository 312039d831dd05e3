import { decimal } from '../../reconciliation/books';
import type { Entry, Sheet } from '../../reconciliation/statement-xml';

// MT940 as Dutch banks write it, with keywords between slashes in field 86.

export type Numbered = Sheet & { sequence?: number };

const amount = (cents: number) => decimal(Math.abs(cents)).replace('.', ',');
const date = (day: string) => day.replaceAll('-', '').slice(2);

export function mt940Text(sheets: Numbered[]) {
  return sheets.flatMap(linesOf).join('\r\n');
}

function linesOf({
  id,
  sequence = 0,
  iban,
  page = 1,
  isLastPage = true,
  opening = 0,
  closedOn = '',
  entries,
}: Numbered) {
  const balance = (cents: number) => `${cents < 0 ? 'D' : 'C'}${date(closedOn)}EUR${amount(cents)}`;
  const closing = entries.reduce((sum, { cents }) => sum + cents, opening);
  return [
    `:20:${id}`,
    `:25:${iban}`,
    `:28C:${sequence}/${page}`,
    `:60${page > 1 ? 'M' : 'F'}:${balance(opening)}`,
    ...entries.flatMap(entryLines),
    `:62${isLastPage ? 'F' : 'M'}:${balance(closing)}`,
    '-',
  ];
}

function entryLines({
  cents,
  day = '',
  bankRef,
  code,
  isReversal,
  charge,
  narrative,
  count,
  payments,
}: Entry) {
  const { endToEndId, payer, text, returnReason, charge: itemised } = payments?.[0] ?? {};
  // RD takes back a debit, so it is a credit.
  const mark = cents < 0 ? (isReversal ? 'RC' : 'D') : isReversal ? 'RD' : 'C';
  const charged = charge || itemised;
  const fields = {
    RTRN: returnReason,
    EREF: endToEndId,
    'ORDP//NAME': payer,
    REMI: text,
    CHGS: charged && `EUR${amount(charged)}`,
  };
  const keywords = Object.entries(fields).map(([keyword, value]) => (value ? `/${keyword}/${value}` : ''));
  const information = narrative ?? (count ? `${count} payments` : keywords.join(''));
  return [
    `:61:${date(day)}${date(day).slice(2)}${mark}${amount(cents)}N${code === 'CHRG' ? 'CHG' : 'TRF'}NONREF${bankRef ? `//${bankRef}` : ''}`,
    ...(information ? `:86:${information}`.match(/.{1,65}/g)! : []),
  ];
}
