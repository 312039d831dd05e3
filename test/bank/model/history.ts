import { Random } from '../../../lib/testing/faults/random';

// What really happened at the bank, before any statement shows it. Amounts are in cents.

export const CUSTOMERS = ['Lena Fischer', 'Jonas Weber', 'Amira Haddad'];
export const DAYS = ['2026-03-02', '2026-03-03', '2026-03-04'];
export const TRANSFER_FEE = 100;

export interface Payout {
  kind: 'payout';
  day: number;
  cents: number;
  fate: 'paid' | 'rejected' | 'returned';
  /** Whether a status report tells of it before any statement does. */
  isReported: boolean;
  /** The day of whatever follows: the rejection's credit, the return or the charge's refund. */
  laterDay: number;
  /** What a return comes back short by, and whether the bank says why. */
  short: number;
  isShortItemised: boolean;
  charge: number;
  isChargeRefunded: boolean;
  /** A person posts its charge by hand, before any file shows it. */
  isChargePosted: boolean;
  isDebitedTwice: boolean;
}

export interface Deposit {
  kind: 'deposit';
  day: number;
  cents: number;
  customer: number;
  quotes: 'reference' | 'mistyped reference' | 'nothing';
  /** `twice`: to the right customer and to another. */
  byHand: 'never' | 'before' | 'after' | 'twice' | 'with a typo';
  under: 'bank reference' | 'text' | 'own words';
  /** Another of the firm's bank accounts has a credit with the same amount and text. */
  hasTwinElsewhere: boolean;
}

interface Withdrawal {
  kind: 'withdrawal';
  day: number;
  cents: number;
  isBooked: boolean;
}

/** An account fee or interest. */
interface Sundry {
  kind: 'sundry';
  day: number;
  cents: number;
  /** The bank marks it as its charge. */
  isCoded: boolean;
  /** A person posts it by hand, before any file shows it. */
  isPosted: boolean;
}

export type Happening = Payout | Deposit | Withdrawal | Sundry;

/** Amounts come from short lists, so that equal ones are common. The first customer makes every payout. */
export function historyOf(seed: number): Happening[] {
  const random = new Random(seed);
  const oneIn = (times: number) => random.below(times) === 0;
  const some = <T>(most: number, make: (day: number) => T) =>
    Array.from({ length: random.below(most + 1) }, () => make(random.pick([0, 0, 0, 1, 2])));

  const payout = (day: number): Payout => {
    const fate = random.pick(['paid', 'paid', 'rejected', 'returned'] as const);
    return {
      kind: 'payout',
      day,
      cents: random.pick([10_000, 10_000, 5_724]),
      fate,
      isReported: !oneIn(3),
      laterDay: day + random.below(DAYS.length - day),
      short: random.pick([0, 0, 200, 3_000]),
      isShortItemised: oneIn(2),
      charge: fate !== 'rejected' && oneIn(2) ? 50 : 0,
      isChargeRefunded: oneIn(2),
      isChargePosted: oneIn(4),
      isDebitedTwice: fate !== 'rejected' && oneIn(8),
    };
  };
  const deposit = (day: number): Deposit => {
    const quotes = random.pick([
      'reference',
      'reference',
      'mistyped reference',
      'nothing',
      'nothing',
    ] as const);
    return {
      kind: 'deposit',
      day,
      cents: random.pick([25_000, 25_000, 6_000]),
      customer: random.below(CUSTOMERS.length),
      quotes,
      byHand: random.pick([
        'never',
        'never',
        'never',
        'before',
        'before',
        'after',
        'twice',
        'with a typo',
      ] as const),
      under: random.pick(['bank reference', 'text', quotes === 'reference' ? 'own words' : 'text'] as const),
      hasTwinElsewhere: oneIn(5),
    };
  };
  const happenings = [
    payout(0),
    ...some(2, payout),
    ...some(3, deposit),
    ...some(1, (day): Withdrawal => ({ kind: 'withdrawal', day, cents: 5_000, isBooked: oneIn(2) })),
    ...some(2, (day): Sundry => ({
      kind: 'sundry',
      day,
      cents: random.pick([-200, -200, -200, 13]),
      isCoded: oneIn(2),
      isPosted: oneIn(3),
    })),
  ];
  return shuffled(happenings, random);
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const rest = [...items];
  return items.map(() => rest.splice(random.below(rest.length), 1)[0]!);
}
