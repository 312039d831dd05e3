import type { XmlElement } from '../partners/iso20022/read-xml';
import { type BankAmount, readAmount, signOf } from './bank-amount';
import {
  MAX_ID_LENGTH,
  MAX_NAME_LENGTH,
  MAX_NOTE_LENGTH,
  MAX_NOTES,
  MAX_OTHER_REFS,
  MAX_REFERENCE_LENGTH,
  MAX_REFERENCES,
} from './statement';

/** What matters of a `TxDtls`. */
export interface Detail {
  /** Each amount that it states, in the order in which they are believed. */
  readonly amounts: readonly BankAmount[];
  /** Whether the first is the transaction's own, and not merely what was instructed or its counter value. */
  readonly hasOwnAmount: boolean;
  readonly charges: readonly BankAmount[];
  readonly sign?: bigint;
  readonly paymentRef?: string;
  readonly bankRef?: string;
  readonly references: readonly string[];
  readonly otherRefs: readonly string[];
  readonly notes: readonly string[];
  readonly payer?: string;
  readonly returnReason?: string;
  readonly isCharge: boolean;
}

export type ReportFlaw = (element: XmlElement, flaw: string) => void;

// Sub-families of the bank transaction code.
const RETURN_CODES = ['RRTN', 'ARET', 'AREV', 'RPCR', 'UPDD'];
const CHARGE_CODES = ['CHRG', 'FEES', 'COMM', 'COMT'];
const SUB_FAMILY = 'BkTxCd/Domn/Fmly/SubFmlyCd';
const NO_REFERENCE = /^(NOT ?PROVIDED|NONREF)$/i;

export function readDetail(element: XmlElement, report: ReportFlaw): Detail {
  const own = [...element.all('Amt'), ...element.all('AmtDtls/TxAmt/Amt')];
  const others = [...element.all('AmtDtls/CntrValAmt/Amt'), ...element.all('AmtDtls/InstdAmt/Amt')];
  const remittance = element.texts('RmtInf/Ustrd');
  if (remittance.some((text) => text.length > MAX_REFERENCE_LENGTH)) {
    report(element, `Ustrd is over ${MAX_REFERENCE_LENGTH} characters, and was cut.`);
  }
  const whole = remittance.join(' ');
  const isLong = whole.length > MAX_REFERENCE_LENGTH;
  const payer = element.text('RltdPties/Dbtr/Pty/Nm', 'RltdPties/Dbtr/Nm');
  const ids = element.all('Refs').flatMap(({ children }) => children.map(({ content }) => content.trim()));
  return {
    amounts: [...own.slice(0, 1).map(readAmount), ...[...own.slice(1), ...others].flatMap(amountIfAny)],
    hasOwnAmount: own.length > 0,
    charges: readCharges(element),
    sign: element.text('CdtDbtInd') ? signOf(element) : undefined,
    paymentRef: idAt(element, 'Refs/EndToEndId', 'Refs/PmtInfId'),
    bankRef: idAt(element, 'Refs/AcctSvcrRef'),
    references: [...element.texts('RmtInf/Strd/CdtrRefInf/Ref'), whole]
      .filter(Boolean)
      .slice(0, MAX_REFERENCES)
      .map((text) => kept(text, MAX_REFERENCE_LENGTH)),
    otherRefs: keptRefs([
      ...ids,
      ...element.texts('Refs/Prtry/Ref', 'RmtInf/Strd/RfrdDocInf/Nb', 'BkTxCd/Prtry/Cd'),
    ]),
    notes: keptNotes([
      ...(isLong ? [whole] : []),
      ...element.texts('AddtlTxInf', 'RmtInf/Strd/AddtlRmtInf', 'RtrInf/AddtlInf'),
      ...(remittance.length > 1 ? remittance : []),
    ]),
    payer: payer && kept(payer, MAX_NAME_LENGTH),
    returnReason: returnReasonOf(element),
    isCharge: isCharge(element),
  };
}

/** The charges that an entry or a detail itemises and does not say were booked apart. A refund is negative. */
export function readCharges(element: XmlElement): BankAmount[] {
  return element.all('Chrgs').flatMap((charges) => {
    // Version 02 repeats Chrgs, and later versions repeat Rcrd within it.
    const records = [...charges.all('Rcrd'), ...(charges.text('Amt') ? [charges] : [])];
    if (records.length === 0) return charges.all('TtlChrgsAndTaxAmt').flatMap(amountIfAny);
    return records
      .filter((record) => !['false', '0'].includes(record.text('ChrgInclInd') ?? ''))
      .flatMap((record) => {
        const sign = record.text('CdtDbtInd') === 'CRDT' ? -1n : 1n;
        const amounts = record.all('Amt').flatMap(amountIfAny);
        return amounts.map(({ units, currency }) => ({ units: units * sign, currency }));
      });
  });
}

export function isCharge(element: XmlElement): boolean {
  return CHARGE_CODES.includes(element.text(SUB_FAMILY) ?? '');
}

export function returnReasonOf(element: XmlElement): string | undefined {
  const isReturn =
    element.all('RtrInf').some(({ children }) => children.length > 0) ||
    ['true', '1'].includes(element.text('RvslInd') ?? '') ||
    RETURN_CODES.includes(element.text(SUB_FAMILY) ?? '');
  return isReturn ? (idAt(element, 'RtrInf/Rsn/Cd', 'RtrInf/Rsn/Prtry') ?? 'unspecified') : undefined;
}

export function idAt(element: XmlElement, ...paths: string[]): string | undefined {
  const id = element.texts(...paths).find((text) => !NO_REFERENCE.test(text));
  return id && kept(id, MAX_ID_LENGTH);
}

export function keptRefs(ids: readonly string[]): string[] {
  const distinct = [...new Set(ids)].filter((id) => id && !NO_REFERENCE.test(id));
  return distinct.slice(0, MAX_OTHER_REFS).map((id) => kept(id, MAX_REFERENCE_LENGTH));
}

export function keptNotes(texts: readonly string[]): string[] {
  return [...new Set(texts)].slice(0, MAX_NOTES).map((text) => kept(text, MAX_NOTE_LENGTH));
}

/** A figure that only explains the booked one is no reason to refuse a file: without it, its line gets a case. */
function amountIfAny(element: XmlElement): BankAmount[] {
  try {
    return [readAmount(element)];
  } catch {
    return [];
  }
}

/** A copy: V8 keeps a whole chunk of the file alive for as long as any slice of it is. */
function kept(text: string, maxLength: number): string {
  return Buffer.from(text.replace(/\s+/g, ' ').slice(0, maxLength).trim()).toString();
}
