import type { Random } from '../../../lib/testing/faults/random';
import type { Entry, Payment } from '../../reconciliation/statement-xml';
import { CUSTOMERS, DAYS, type Deposit, type Happening, type Payout, shuffled } from './history';

// One bank's way of showing a history. It shares no code with the reader or the matcher.

export const OTHER_IBAN = 'DE02120300000000202051';

export function styleOf(random: Random) {
  return {
    charges: random.pick([
      'coded apart',
      'uncoded apart',
      'beside the amount',
      'within the amount',
      'on the entry',
    ]),
    batches: random.pick(['none', 'payouts', 'payouts and credits']),
    rejections: random.pick(['net', 'gross', 'gross']),
    bankRefs: random.pick(['unique', 'unique', 'missing', 'one for the day']),
    texts: random.pick(['remittance', 'remittance', 'shared remittance', 'narrative']),
    lumpSums: random.pick(['itemised', 'itemised', 'in a notification']),
    formats: random.pick(['camt', 'camt', 'camt and MT940', 'camt and MT940', 'MT940']),
    otherAccount: random.pick(['in the books', 'unknown']),
  };
}

export type Style = ReturnType<typeof styleOf>;

/** What a line really is, which the operator can find out by asking. */
export interface Truth {
  is:
    | 'payout'
    | 'return'
    | 'rejection'
    | 'charge'
    | 'second debit'
    | 'its reversal'
    | 'deposit'
    | 'withdrawal'
    | 'sundry'
    | 'elsewhere'
    | 'lump sum';
  of: Happening;
  cents: number;
  payment?: Payment;
}

export interface Booked extends Entry {
  day: string;
  truths: Truth[];
}

/** What the payers and the stack gave the bank. */
export interface Given {
  payoutRef(payout: Payout): string;
  fundingReference(customer: number): string;
}

/** The bank's entries on each account. Those of one group are never split between downloads. */
export function entriesOf(history: Happening[], style: Style, given: Given, random: Random) {
  const payoutsOf = (payouts: Payout[]) => payoutDebit(payouts, style, given);
  const isShown = (payout: Payout) => payout.fate !== 'rejected' || style.rejections === 'gross';
  const texts = new Map<Happening, string>();
  let groups: Booked[][] = [];
  const elsewhere: Booked[] = [];

  for (const [index, each] of history.entries()) {
    const day = DAYS[each.day]!;
    if (each.kind === 'payout') {
      if (isShown(each)) groups.push(...afterPayout(each, style, given));
      // Nothing on another account may confirm it.
      if (each.fate === 'rejected' && random.below(2) === 0) {
        elsewhere.push(booked(day, 'elsewhere', each, -each.cents, { endToEndId: given.payoutRef(each) }));
      }
      if (isShown(each) && (style.batches === 'none' || each.isDebitedTwice)) groups.push(payoutsOf([each]));
    } else if (each.kind === 'deposit') {
      const text = textOf(each, index, style, given, random);
      texts.set(each, text);
      const credit = (is: Truth['is']): Booked =>
        style.texts === 'narrative'
          ? { ...booked(day, is, each, each.cents), ownCode: 'TRANSFER', narrative: text }
          : booked(day, is, each, each.cents, { text, payer: CUSTOMERS[each.customer] });
      groups.push([credit('deposit')]);
      if (each.hasTwinElsewhere && each.quotes === 'nothing') elsewhere.push(credit('elsewhere'));
    } else if (each.kind === 'withdrawal') {
      texts.set(each, `Payback ${index}`);
      groups.push([booked(day, 'withdrawal', each, -each.cents, { text: texts.get(each) })]);
    } else {
      groups.push([
        {
          ...booked(day, 'sundry', each, each.cents),
          code: each.isCoded && each.cents < 0 ? 'CHRG' : undefined,
        },
      ]);
    }
  }
  for (const [index, day] of DAYS.entries()) {
    const payouts = history.filter((each) => each.kind === 'payout' && each.day === index) as Payout[];
    const batch = payouts.filter((each) => isShown(each) && !each.isDebitedTwice);
    if (style.batches !== 'none' && batch.length > 0) groups.push(payoutsOf(batch));
    const credits = groups.filter(
      ([entry]) => entry!.day === day && entry!.truths[0]!.is === 'deposit' && entry!.payments,
    );
    if (style.batches === 'payouts and credits' && credits.length > 1) {
      groups = [...groups.filter((group) => !credits.includes(group)), [joined(credits.flat())]];
    }
  }
  groups = shuffled(groups, random).sort(([a], [b]) => a!.day.localeCompare(b!.day));
  for (const [index, entry] of [...groups.flat(), ...elsewhere].entries()) {
    entry.bankRef = { unique: `B${1000 + index}`, 'one for the day': `D${entry.day}` }[style.bankRefs];
  }
  return { groups, elsewhere, texts };
}

function booked(day: string, is: Truth['is'], of: Happening, cents: number, detail?: Payment): Booked {
  const payment = detail && { cents, ...detail };
  return { day, cents, payments: payment && [payment], truths: [{ is, of, cents, payment }] };
}

function joined(entries: Booked[]): Booked {
  return {
    day: entries[0]!.day,
    cents: entries.reduce((sum, { cents }) => sum + cents, 0),
    charge: entries.reduce((sum, { charge = 0 }) => sum + charge, 0),
    payments: entries.flatMap(({ payments }) => payments!),
    truths: entries.flatMap(({ truths }) => truths),
  };
}

function payoutDebit(payouts: Payout[], { charges }: Style, given: Given): Booked[] {
  const debits = payouts.map((payout) => {
    const charge = charges.endsWith('apart') ? 0 : payout.charge;
    const entry = booked(DAYS[payout.day]!, 'payout', payout, -payout.cents, {
      endToEndId: given.payoutRef(payout),
      cents: -payout.cents - (charges === 'within the amount' ? charge : 0),
      charge: charges === 'on the entry' ? 0 : charge,
    });
    return { ...entry, cents: entry.cents - charge, charge: charges === 'on the entry' ? charge : 0 };
  });
  const debit = joined(debits);
  const { payments, cents, truths } = debit;
  const charged = cents - truths.reduce((sum, truth) => sum + truth.cents, 0);
  // The charges come to one case for each payment that itemises its own, and else to one for the entry.
  const parts =
    charges === 'on the entry' ? [charged] : debits.map((each) => each.cents - each.truths[0]!.cents);
  truths.push(
    ...parts.filter(Boolean).map((part): Truth => ({ is: 'charge', of: payouts[0]!, cents: part })),
  );
  const [first] = payouts as [Payout];
  if (!first.isDebitedTwice) return [debit];
  const quoting = { endToEndId: payments![0]!.endToEndId };
  return [
    debit,
    booked(debit.day, 'second debit', first, -first.cents, quoting),
    { ...booked(debit.day, 'its reversal', first, first.cents, quoting), isReversal: true },
  ];
}

function afterPayout(payout: Payout, { charges }: Style, given: Given): Booked[][] {
  const { cents, charge, fate, short } = payout;
  const [day, later] = [DAYS[payout.day]!, DAYS[payout.laterDay]!];
  const quoting = { endToEndId: given.payoutRef(payout) };
  const code = charges === 'uncoded apart' ? undefined : 'CHRG';
  const itemised = payout.isShortItemised && { cents, charge: short };
  return [
    charge > 0 && charges.endsWith('apart') && { ...booked(day, 'charge', payout, -charge, quoting), code },
    charge > 0 &&
      payout.isChargeRefunded && {
        ...booked(later, 'charge', payout, charge, quoting),
        code,
        isReversal: true,
      },
    fate === 'rejected' && booked(later, 'rejection', payout, cents, { ...quoting, returnReason: 'AC01' }),
    fate === 'returned' &&
      booked(later, 'return', payout, cents - short, { ...quoting, returnReason: 'AC04', ...itemised }),
  ]
    .filter((entry) => entry !== false)
    .map((entry) => [entry]);
}

function textOf({ quotes, customer }: Deposit, index: number, style: Style, given: Given, random: Random) {
  const words = style.texts === 'shared remittance' ? 'Top-up' : `Top-up no. ${index}`;
  if (quotes === 'nothing') return words;
  const right = given.fundingReference(customer);
  const reference =
    quotes === 'reference' ? right : `${right.slice(0, 3)}${(Number(right[3]) + 1) % 10}${right.slice(4)}`;
  const typed = random.pick([
    reference,
    reference.toLowerCase(),
    reference.toLowerCase().replace(/.{4}/g, '$& ').trim(),
  ]);
  return random.pick([typed, `${words} ${typed} thanks`]);
}
