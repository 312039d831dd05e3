import type { Currency } from '../../money/currency';
import type { XmlElement } from '../../partners/iso20022/read-xml';
import { type BankAmount, currencyNamed, unitsOf } from './amount';
import { firstId, MAX_TEXT_LENGTH, quoted } from './limits';
import type { StatementLine } from './port';

/** What matters of a `TxDtls`. */
export interface Detail extends Omit<
  StatementLine,
  'entry' | 'direction' | 'amount' | 'currency' | 'charges'
> {
  /** Each amount that it states, in the order in which they are believed. */
  readonly amounts: readonly BankAmount[];
  /** Whether the first is the transaction's own, and not merely what was instructed or its counter value. */
  readonly hasOwnAmount: boolean;
  readonly charges: readonly BankAmount[];
  readonly sign?: bigint;
}

// Sub-families of the bank transaction code.
const RETURN_CODES = ['RRTN', 'ARET', 'AREV', 'RPCR', 'UPDD'];
const CHARGE_CODES = ['CHRG', 'FEES', 'COMM', 'COMT'];
const SUB_FAMILY = 'BkTxCd/Domn/Fmly/SubFmlyCd';

export function readDetail(element: XmlElement): Detail {
  const own = [...element.all('Amt'), ...element.all('AmtDtls/TxAmt/Amt')];
  const others = [...element.all('AmtDtls/CntrValAmt/Amt'), ...element.all('AmtDtls/InstdAmt/Amt')];
  const remittance = element.texts('RmtInf/Ustrd');
  const whole = remittance.join(' ');
  const ids = element.all('Refs').flatMap(({ children }) => children.map(({ content }) => content.trim()));
  return {
    amounts: [...own.slice(0, 1).map(readAmount), ...[...own.slice(1), ...others].flatMap(amountIfAny)],
    hasOwnAmount: own.length > 0,
    charges: readCharges(element),
    sign: element.text('CdtDbtInd') ? signOf(element) : undefined,
    paymentRef: idAt(element, 'Refs/EndToEndId', 'Refs/PmtInfId'),
    bankRef: idAt(element, 'Refs/AcctSvcrRef'),
    references: [...element.texts('RmtInf/Strd/CdtrRefInf/Ref'), whole],
    otherRefs: [...ids, ...element.texts('Refs/Prtry/Ref', 'RmtInf/Strd/RfrdDocInf/Nb', 'BkTxCd/Prtry/Cd')],
    notes: [
      ...(whole.length > MAX_TEXT_LENGTH ? [whole] : []),
      ...element.texts('AddtlTxInf', 'RmtInf/Strd/AddtlRmtInf', 'RtrInf/AddtlInf'),
      ...(remittance.length > 1 ? remittance : []),
    ],
    payer: element.text('RltdPties/Dbtr/Pty/Nm', 'RltdPties/Dbtr/Nm'),
    payerAccount: element.text('RltdPties/DbtrAcct/Id/IBAN', 'RltdPties/DbtrAcct/Id/Othr/Id'),
    returnReason: returnReasonOf(element),
    kind: isCharge(element) ? 'charge' : undefined,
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
  return firstId(element.texts(...paths));
}

/** The `Amt` of a balance or an entry, credit positive. */
export function readSignedAmount(element: XmlElement): BankAmount {
  const [amount, another] = element.all('Amt');
  if (!amount || another) throw element.unreadable('must have exactly one Amt');
  const { units, currency } = readAmount(amount);
  return { units: units * signOf(element), currency };
}

export function signOf(element: XmlElement): bigint {
  const indicator = element.texts('CdtDbtInd').join();
  if (indicator === 'CRDT') return 1n;
  if (indicator === 'DBIT') return -1n;
  throw element.unreadable(`has the CdtDbtInd ${quoted(indicator)}, but needs CRDT or DBIT`);
}

export function readCurrency(element: XmlElement, code = ''): Currency {
  const currency = currencyNamed(code);
  if (currency) return currency;
  throw element.unreadable(`has the currency ${quoted(code)}, which is not a current ISO 4217 code`);
}

function readAmount(element: XmlElement): BankAmount {
  const text = element.content.trim();
  const units = unitsOf(text);
  if (units !== undefined) return { units, currency: readCurrency(element, element.attributes.Ccy) };
  throw element.unreadable(
    `is ${quoted(text)}, but must be like 1234.50: a point, at most 5 decimals, no sign or grouping`,
  );
}

/** A figure that only explains the booked one is no reason to refuse a file: without it, its line gets a case. */
function amountIfAny({ content, attributes }: XmlElement): BankAmount[] {
  const [units, currency] = [unitsOf(content.trim()), currencyNamed(attributes.Ccy ?? '')];
  return units !== undefined && currency ? [{ units, currency }] : [];
}
