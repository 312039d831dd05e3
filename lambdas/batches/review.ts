import { type Account, getAccount } from '../accounts/accounts';
import { describeMoney, formatMoney, type MoneyJson, parseAmount } from '../money/amount';
import { corridorId } from '../pricing/definition';
import { readMarket } from '../pricing/market';
import { Refusal } from '../store/request';
import { termsOf } from '../transfer/accept';
import type { Service } from '../transfer/service';
import { allowanceOf, assertWithinTransferLimit, minorOf } from './allowance';
import type { Batch } from './batch';
import { findRepeats, fingerprintOf, type Repeats } from './repeats';
import { type Row, transferRequestOf } from './rows';

export interface RowError {
  readonly row: number;
  readonly line: number | null;
  readonly code: string;
  readonly message: string;
}

export type Totals = NonNullable<Row['price']>;

/** What sending some rows would come to, as things stand. */
export interface Review {
  readonly account: Account;
  /** Those without an error, priced at today's rates. */
  readonly sound: readonly Row[];
  readonly errors: readonly RowError[];
  readonly repeats: Repeats;
  /** What would hold rows up without failing them. */
  readonly warnings: readonly string[];
}

export async function reviewRows(service: Service, batch: Batch, rows: readonly Row[]): Promise<Review> {
  const [account, market, repeats] = await Promise.all([
    getAccount(service, batch.tenant, batch.accountId),
    readMarket(service),
    findRepeats(service, batch, rows),
  ]);
  const allowance = await allowanceOf(service, account);
  const sound: Row[] = [];
  const errors: RowError[] = [];
  const corridorIds = new Set<string>();
  const firstOfKind = new Map<string, Row>();
  // A pause only delays a batch, so rows are priced as if there were none.
  const pricing = { account, market: { ...market, isPaused: () => false } };
  for (const row of rows) {
    try {
      const request = transferRequestOf(batch, row);
      const { send, fee, receive, corridor } = termsOf(service, pricing, request, request.funding);
      assertWithinTransferLimit(allowance, send);
      const kind = fingerprintOf(service, batch, row) + (row.reference ?? '').toLowerCase();
      const twin = firstOfKind.get(kind);
      if (twin) throw duplicateOf(twin);
      firstOfKind.set(kind, row);
      corridorIds.add(corridor);
      sound.push({ ...row, price: { send, fee, receive } });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isAboutEveryRow(error)) throw error;
      errors.push({ row: row.row, line: row.line ?? null, code: error.code, message: error.message });
    }
  }

  const paused = service.config.corridors.filter(
    (each) => market.isPaused(each) && corridorIds.has(corridorId(each)),
  );
  const warnings = paused.map(
    (each) => `The corridor ${corridorId(each)} is paused. Rows will wait until it opens.`,
  );
  const { send } = totalsOf(batch, sound);
  if (allowance.remaining && minorOf(send) > minorOf(allowance.remaining)) {
    const left = describeMoney(allowance.remaining);
    warnings.push(
      `The account's limits allow ${left} more for now. The other rows will wait until they allow more.`,
    );
  }
  return { account, sound, errors, repeats, warnings };
}

/** A missing rate or a frozen account is no fault of the row that met it. */
function isAboutEveryRow({ kind, field }: Refusal): boolean {
  return kind === 'unavailable' || field === 'accountId';
}

export function totalsOf({ sendCurrency, receiveCurrency }: Batch, rows: readonly Row[]): Totals {
  const sum = (part: keyof Totals, currency: string): MoneyJson => {
    const amounts = rows.map(({ price }) => parseAmount(price?.[part].amount ?? '0', currency));
    return formatMoney({ amountMinor: amounts.reduce((total, amount) => total + amount, 0n), currency });
  };
  return {
    send: sum('send', sendCurrency),
    fee: sum('fee', sendCurrency),
    receive: sum('receive', receiveCurrency),
  };
}

function duplicateOf({ row, line }: Row): Refusal {
  const twin = line ? `line ${line}` : `row ${row}`;
  const detail = `It pays the same beneficiary the same amount as ${twin}. Delete one, or give each its own reference.`;
  return new Refusal('invalid', 'duplicate_row', detail);
}
