import type { BankAmount } from './amount';
import type { Detail } from './camt-detail';

// How an entry's amount divides among its payments and charges. Sums are in `BankAmount` units, credit positive.

export interface Share {
  readonly units: bigint;
  /** Absent from what is left of the entry after its details. */
  readonly detail?: Detail;
  /** The charges within `units`, or zero. */
  readonly charges: bigint;
  readonly isCharge?: boolean;
}

export interface EntryAmounts {
  readonly whole: BankAmount;
  readonly sign: bigint;
  /** Those on the entry itself, which some banks make the total of its details'. */
  readonly charges: readonly BankAmount[];
  readonly details: readonly Detail[];
}

// A debit may exceed its details by a charge that the bank does not itemise. More than this is no charge.
const MAX_UNEXPLAINED_PERCENT = 10n;

/** The charges within an entry that books one payment, or zero. */
export function chargesOfOne({ whole, sign, charges, details: [detail] }: EntryAmounts): bigint {
  const [onEntry, onDetail] = [totalIn(whole, charges), totalIn(whole, detail?.charges ?? [])];
  const stated = (detail?.amounts ?? []).filter(({ currency }) => currency === whole.currency);
  const gaps = stated.map(({ units }) => units * sign - whole.units).filter((gap) => gap > 0n);
  const itemised = [onDetail, onEntry, onDetail + onEntry].filter((total) => total > 0n);
  const unexplained = sign < 0n ? gaps.find((gap) => isSmallPart(gap, whole)) : undefined;
  return itemised.find((total) => gaps.includes(total)) ?? itemised[0] ?? unexplained ?? 0n;
}

/** The shares of an entry that books several payments, or `undefined` if its details do not explain it. */
export function sharesOfMany({ whole, sign, charges, details }: EntryAmounts): Share[] | undefined {
  const stated = details.flatMap((detail) => {
    const amount = detail.amounts.find(({ currency }) => currency === whole.currency);
    const units = (amount?.units ?? 0n) * (detail.sign ?? sign);
    return amount ? [{ detail, units, charges: totalIn(whole, detail.charges) }] : [];
  });
  if (stated.length < details.length) return undefined;
  const withCharges = stated.map((share) => ({ ...share, units: share.units - share.charges }));
  const readings = [
    stated,
    withCharges,
    // A bank that nets a rejected payment off the debit may still list it.
    ...[stated, withCharges].map((shares) =>
      shares.filter(({ detail, units }) => !detail.returnReason || units > 0n),
    ),
  ].map((shares) => ({ shares, rest: whole.units - sum(shares.map(({ units }) => units)) }));

  const exact = readings.find(({ rest }) => rest === 0n);
  if (exact) return exact.shares;
  const charged = readings.find(({ rest }) => rest === -totalIn(whole, charges));
  if (charged) return [...charged.shares, { units: charged.rest, charges: 0n, isCharge: true }];
  const near = readings
    .slice(0, 2)
    .findLast(({ rest }) => sign < 0n && rest < 0n && isSmallPart(-rest, whole));
  return near && [...near.shares, { units: near.rest, charges: 0n }];
}

function isSmallPart(part: bigint, debit: BankAmount): boolean {
  return part * 100n <= -debit.units * MAX_UNEXPLAINED_PERCENT;
}

function totalIn({ currency }: BankAmount, amounts: readonly BankAmount[]): bigint {
  return sum(amounts.filter((amount) => amount.currency === currency).map(({ units }) => units));
}

function sum(units: readonly bigint[]): bigint {
  return units.reduce((total, each) => total + each, 0n);
}
