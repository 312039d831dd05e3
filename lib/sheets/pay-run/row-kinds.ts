import { type Cell, NO_RESULT } from '../grid';
import type { RowProblem } from './cells';
import type { SheetRow } from './sheet';

export interface SortedRows {
  readonly payments: readonly SheetRow[];
  readonly totals: ReadonlySet<SheetRow>;
  /** Sign-offs and notes, which pay nobody. */
  readonly remarks: readonly SheetRow[];
  /** All but the payments. */
  readonly others: readonly SheetRow[];
  readonly problems: readonly RowProblem[];
}

/** An `amount only` or a `text only` row is a payment with parts missing, unless its place says otherwise. */
type Kind = 'payment' | 'total' | 'amount only' | 'remark' | 'text only' | 'unused';

const TOTAL = /\b((sub-?)?totals?|totaal|totale|summe|gesamt\w*|jumla)\b|^sum:?$/i;
const REMARK =
  /:|^[*#(]|\b(by|notes?|sign(ed|ature)|date|page|end of|generated|printed|exported|prepared|approved|checked|authori[sz]ed|confidential)\b/i;
const SIGN_OFF = /^(prepared|approved|checked|authori[sz]ed|signed) by\b/i;
const HEADCOUNT =
  /^((total )?(number|no\.?) of|total) (employees|staff|workers|payees|records)\b|^(head)?count\b/i;
// Shorter than any phone or account number, and longer than a count of rows.
const ACCOUNT_DIGITS = 6;
const DATE = /\bdate\b|^\D*\d{1,4}([/.-])\d\d?\1\d{1,4}$|^\d\d?\w{0,2}[ -]\p{L}{3,9},?[ -]\d{4}$/iu;

/** Tells payments from the other rows of a sheet. A row that may be a payment is one, and is read or refused. */
export function sortRows(rows: readonly SheetRow[], accountColumns: readonly string[]): SortedRows {
  const kinds = rows.map((row) => kindOf(row, accountColumns));
  const lastPayment = kinds.lastIndexOf('payment');
  const lastTotal = kinds.findLastIndex(
    (kind, at) => kind === 'total' || (kind === 'amount only' && at > lastPayment),
  );
  const settled = kinds.map((kind, at) => {
    if (kind === 'amount only') return at > lastPayment ? 'total' : 'payment';
    if (kind === 'text only') return at > lastTotal && lastTotal > lastPayment ? 'remark' : 'payment';
    return kind;
  });
  const ofKind = (kind: Kind): SheetRow[] => rows.filter((_, at) => settled[at] === kind);
  const message = `It is below the total on line ${rows[lastTotal]?.line}, which leaves it out. Move it above, or delete it.`;
  const below = lastTotal < 0 ? [] : rows.filter((_, at) => at > lastTotal && settled[at] === 'payment');
  return {
    payments: ofKind('payment'),
    totals: new Set(ofKind('total')),
    remarks: ofKind('remark'),
    others: rows.filter((_, at) => settled[at] !== 'payment'),
    problems: below.map(({ line }) => ({ line, message })),
  };
}

function kindOf(row: SheetRow, accountColumns: readonly string[]): Kind {
  const [name, amount] = [row.cell('name'), row.cell('amount')];
  const accounts = accountColumns.map((column) => row.cell(column));
  if (SIGN_OFF.test(name.text) && !amount.text && !amount.flaw) return 'remark';
  if (accounts.some(mayBeAccount)) return 'payment';

  const texts = row.texts();
  if (texts.length > 0 && texts.every((text) => /^[-=_]{3,}$/.test(text))) return 'unused';
  if (HEADCOUNT.test(texts[0] ?? '') && /^\d{0,5}$/.test(amount.text)) return 'remark';
  if ((name.text ? [name.text] : texts).some((text) => TOTAL.test(text))) return 'total';
  const isRemark = name.isBanner === true || REMARK.test(texts[0] ?? '');
  const isNamed = [name, ...accounts].some(({ text }) => text);
  const hasFigure = /[1-9]/.test(amount.text) && !(isRemark && isDate(amount));
  if (hasFigure || (isUnseen(amount) && amount.flaw !== NO_RESULT))
    return isNamed ? 'payment' : 'amount only';
  // A payment that has another delimiter, or was pasted beside the table, has its account in another column.
  if (texts.some((text) => /(\d ?){9}/.test(text))) return 'text only';
  if (isRemark) return 'remark';
  // A template's spare rows have only a running number, or a formula that comes to nothing.
  return isNamed ? 'text only' : 'unused';
}

function mayBeAccount(cell: Cell): boolean {
  const hasDigits = cell.text.replace(/\D/g, '').length >= ACCOUNT_DIGITS && !isDate(cell);
  return hasDigits || cell.text.includes('@') || isUnseen(cell);
}

function isDate(cell: Cell): boolean {
  return cell.isDate === true || DATE.test(cell.text);
}

function isUnseen({ text, flaw }: Cell): boolean {
  return flaw === NO_RESULT || (text === '' && flaw !== undefined);
}
