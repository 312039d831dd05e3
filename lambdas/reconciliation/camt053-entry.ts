import type { XmlElement } from '../partners/iso20022/read-xml';
import {
  type BankAmount,
  formatBankAmount,
  isInMinorUnits,
  quoted,
  readSignedAmount,
  signOf,
} from './bank-amount';
import {
  type Detail,
  idAt,
  isCharge,
  keptNotes,
  keptRefs,
  readCharges,
  type ReportFlaw,
  returnReasonOf,
} from './camt053-detail';
import { chargesOfOne, detailsAddUp, type Share, sharesOfMany } from './camt053-shares';
import type { StatementLine, WholeEntry } from './statement';

export interface Entry {
  /** Absent unless the entry is booked. */
  readonly booked?: BankAmount;
  readonly lines: readonly StatementLine[];
}

const UNBOOKED = ['PDNG', 'INFO', 'FUTR'];

export function readEntry(
  element: XmlElement,
  { entry, details }: { entry: number; details: readonly Detail[] },
  report: ReportFlaw,
): Entry {
  const whole = readSignedAmount(element);
  const { currency } = whole;
  const status = element.text('Sts/Cd', 'Sts/Prtry', 'Sts') ?? '';
  if (UNBOOKED.includes(status)) return { lines: [] };
  if (status !== 'BOOK') {
    throw element.unreadable(`has the status ${quoted(status)}, but needs BOOK, ${UNBOOKED.join(' or ')}`);
  }
  if (!isInMinorUnits(whole)) report(element, `The amount has more decimals than ${currency} has.`);

  const amounts = { whole, sign: signOf(element), charges: readCharges(element), details };
  const addsUp = detailsAddUp(amounts);
  const parts = details.length > 1 ? sharesOfMany(amounts) : undefined;
  const only = details.length === 1 ? details[0] : undefined;
  const unsplit = { units: whole.units, detail: only, charges: chargesOfOne(amounts) };
  const isMisstated = only?.hasOwnAmount && only.amounts[0]?.currency === currency && !addsUp;
  if (details.length > 1 ? !parts : isMisstated && unsplit.charges === 0n) {
    report(element, "The amounts in the entry's details do not add up to its own, which was used.");
  }

  const moved = (units: bigint): Pick<StatementLine, 'direction' | 'amount'> => ({
    direction: units < 0n ? 'debit' : 'credit',
    amount: formatBankAmount({ units: units < 0n ? -units : units, currency }),
  });
  const ofEntry: WholeEntry = {
    ...moved(whole.units),
    paymentRef: idAt(element, 'NtryDtls/Btch/PmtInfId'),
    bankRef: idAt(element, 'AcctSvcrRef'),
    returnReason: returnReasonOf(element),
    addsUp: addsUp || !parts,
  };
  const hasOwnRef = only?.bankRef && ofEntry.bankRef && only.bankRef !== ofEntry.bankRef;
  const bookedOn = readDay(element, 'BookgDt');
  const entryRef = idAt(element, 'NtryRef');
  const narrative = element.texts('AddtlNtryInf');
  const isBatch = details.length > 1 || Number(element.text('NtryDtls/Btch/NbOfTxs')) > 1;
  const isChargeEntry = isCharge(element);
  const refsOfEntry = keptRefs([
    ofEntry.bankRef ?? '',
    ofEntry.paymentRef ?? '',
    ...element.texts('NtryDtls/Btch/MsgId', 'BkTxCd/Prtry/Cd'),
    // What the bank says of a batch is not what any one payer wrote.
    ...(isBatch ? narrative : []),
  ]);
  const notesOfEntry = isBatch ? [] : keptNotes(narrative);

  const lineOf = ({ units, detail, charges, ...share }: Share): StatementLine => {
    const paymentRef = detail?.paymentRef ?? ofEntry.paymentRef;
    const bankRef = detail?.bankRef ?? ofEntry.bankRef;
    const otherRefs = [...refsOfEntry, ...(detail?.otherRefs ?? [])];
    const isChargeLine = share.isCharge === true || detail?.isCharge === true || isChargeEntry;
    return {
      entry,
      ...moved(units),
      currency,
      bookedOn,
      paymentRef,
      bankRef,
      references: detail?.references ?? [],
      returnReason: detail?.returnReason ?? ofEntry.returnReason,
      entryRef,
      otherRefs: unlessEmpty(keptRefs(otherRefs.filter((ref) => ref !== paymentRef && ref !== bankRef))),
      notes: unlessEmpty(keptNotes([...notesOfEntry, ...(detail?.notes ?? [])])),
      payer: units > 0n ? detail?.payer : undefined,
      charges: charges > 0n ? moved(charges).amount : undefined,
      kind: isChargeLine ? 'charge' : isBatch && !parts ? 'batch' : undefined,
      partOf: parts || hasOwnRef ? ofEntry : undefined,
    };
  };
  // A line of zero, such as a notice of no interest, moves no money.
  return { booked: whole, lines: (parts ?? [unsplit]).filter(({ units }) => units !== 0n).map(lineOf) };
}

/** The day as the bank wrote it, in the bank's own time zone. */
export function readDay(element: XmlElement, name: string): string | undefined {
  const text = element.text(`${name}/Dt`, `${name}/DtTm`);
  if (text === undefined) return undefined;
  const day = text.slice(0, 10);
  if (new Date(`${day}T00:00:00Z`).toJSON()?.slice(0, 10) !== day) {
    throw element.unreadable(`has the date ${quoted(text)}, but needs one like 2026-01-31`);
  }
  return day;
}

function unlessEmpty(texts: string[]): string[] | undefined {
  return texts.length > 0 ? texts : undefined;
}
