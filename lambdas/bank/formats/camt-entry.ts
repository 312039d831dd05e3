import type { XmlElement } from '../../partners/iso20022/read-xml';
import { movementOf } from './amount';
import {
  type Detail,
  idAt,
  isCharge,
  readCharges,
  readSignedAmount,
  returnReasonOf,
  signOf,
} from './camt-detail';
import { chargesOfOne, type Share, sharesOfMany } from './camt-shares';
import { boundedLine, boundedNotes, boundedRefs, quoted } from './limits';
import type { StatementLine } from './port';

export interface Entry {
  readonly currency: string;
  readonly isBooked: boolean;
  readonly lines: readonly StatementLine[];
  readonly flaw?: string;
}

const UNBOOKED = ['PDNG', 'INFO', 'FUTR'];
const TIME_WITH_OFFSET = /T[\d:.]{8,18}(Z|[+-]\d\d:\d\d)$/;

export function readEntry(element: XmlElement, entry: number, details: readonly Detail[]): Entry {
  const whole = readSignedAmount(element);
  const { currency } = whole;
  const status = element.text('Sts/Cd', 'Sts/Prtry', 'Sts') ?? '';
  if (UNBOOKED.includes(status)) return { currency, isBooked: false, lines: [] };
  if (status !== 'BOOK')
    throw element.unreadable(`has the status ${quoted(status)}, but needs BOOK, ${UNBOOKED.join(' or ')}`);

  const amounts = { whole, sign: signOf(element), charges: readCharges(element), details };
  const parts = details.length > 1 ? sharesOfMany(amounts) : undefined;
  const only = details.length === 1 ? details[0] : undefined;
  const unsplit = { units: whole.units, detail: only, charges: chargesOfOne(amounts) };
  const own = only?.hasOwnAmount ? only.amounts[0] : undefined;
  const isMisstated = own?.currency === currency && own.units * (only?.sign ?? amounts.sign) !== whole.units;
  const isUnexplained = details.length > 1 ? !parts : isMisstated && unsplit.charges === 0n;

  const ofEntry = {
    ...movementOf(whole),
    paymentRef: idAt(element, 'NtryDtls/Btch/PmtInfId'),
    bankRef: idAt(element, 'AcctSvcrRef'),
    returnReason: returnReasonOf(element),
  };
  const hasOwnRef = only?.bankRef && ofEntry.bankRef && only.bankRef !== ofEntry.bankRef;
  const time = element.text('BookgDt/DtTm') ?? '';
  const common = {
    entry,
    currency,
    bookedOn: readDay(element, 'BookgDt'),
    bookedAt: (TIME_WITH_OFFSET.test(time) && new Date(time).toJSON()) || undefined,
    entryRef: idAt(element, 'NtryRef'),
    partOf: parts || hasOwnRef ? ofEntry : undefined,
  };
  const narrative = element.texts('AddtlNtryInf');
  const isBatch = details.length > 1 || Number(element.text('NtryDtls/Btch/NbOfTxs')) > 1;
  const kind = isCharge(element) ? 'charge' : isBatch && !parts ? 'batch' : undefined;
  const refsOfEntry = boundedRefs([
    ofEntry.bankRef ?? '',
    ofEntry.paymentRef ?? '',
    ...element.texts('NtryDtls/Btch/MsgId', 'BkTxCd/Prtry/Cd'),
    // What the bank says of a batch is not what any one payer wrote.
    ...(isBatch ? narrative : []),
  ]);
  const notesOfEntry = isBatch ? [] : boundedNotes(narrative);

  const lineOf = ({ units, detail, charges, ...share }: Share): StatementLine =>
    boundedLine({
      ...common,
      ...movementOf({ units, currency }),
      paymentRef: detail?.paymentRef ?? ofEntry.paymentRef,
      bankRef: detail?.bankRef ?? ofEntry.bankRef,
      references: detail?.references ?? [],
      returnReason: detail?.returnReason ?? ofEntry.returnReason,
      otherRefs: [...refsOfEntry, ...(detail?.otherRefs ?? [])],
      notes: [...notesOfEntry, ...(detail?.notes ?? [])],
      payer: detail?.payer,
      payerAccount: detail?.payerAccount,
      charges: charges > 0n ? movementOf({ units: charges, currency }).amount : undefined,
      kind: share.isCharge ? 'charge' : (detail?.kind ?? kind),
    });
  return {
    currency,
    isBooked: true,
    // A line of zero, such as a notice of no interest, moves no money.
    lines: (parts ?? [unsplit]).filter(({ units }) => units !== 0n).map(lineOf),
    flaw: isUnexplained
      ? `Line ${element.line}: The amounts in the entry's details do not add up to its own, which was used.`
      : undefined,
  };
}

/** The day as the bank wrote it, in the bank's own time zone. */
export function readDay(element: XmlElement, name: string): string | undefined {
  const text = element.text(`${name}/Dt`, `${name}/DtTm`);
  if (text === undefined) return undefined;
  const day = text.slice(0, 10);
  if (new Date(`${day}T00:00:00Z`).toJSON()?.slice(0, 10) === day) return day;
  throw element.unreadable(`has the date ${quoted(text)}, but needs one like 2026-01-31`);
}
