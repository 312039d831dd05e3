import { proveFloats } from '../bank/floats/standing';
import { firstDaysWithJournals } from '../ledger/first-day';
import { type MonthLock, readMonthLock } from '../ledger/month-lock';
import type { Page, PageRequest } from '../store/listing';
import { addMonths, dayOf, monthOfDay, periodOfMonth } from '../time/dates';
import type { Service } from '../transfer/service';
import { blockersOf } from './checks';
import { type Close, closesFrom, type Figures, keptFigures } from './closes';
import { figuresOf, remarksOn } from './figures';
import type { Blocker } from './blocker';

export interface Month {
  readonly month: string;
  readonly status: 'open' | 'closed';
  /** A later month's, if that locked this one too. */
  readonly close: Close | null;
}

export interface MonthDetail extends Month {
  readonly blockers: readonly Blocker[];
  readonly remarks: readonly string[];
  /** At its end: as they were locked, or as they stand. */
  readonly figures: Figures;
}

/** From this month back to the first that has a journal. */
export async function listMonths(
  { store, state }: Service,
  { after, limit }: PageRequest,
): Promise<Page<Month>> {
  const today = dayOf(store.clock.now());
  const first = monthOfDay((await firstDaysWithJournals(state)).any ?? today);
  const closes = await closesFrom(state, first);
  const items: Month[] = [];
  let month = after && after <= today ? addMonths(after, -1) : monthOfDay(today);
  for (; month >= first && items.length < limit; month = addMonths(month, -1))
    items.push(
      headingOf(
        month,
        closes.find((close) => close.month >= month),
      ),
    );
  return { items, next: month >= first ? items.at(-1)?.month : undefined };
}

/** `lock` must be read before the call, if a close is to rest on the answer. */
export async function monthOf(service: Service, month: string, lock?: MonthLock): Promise<MonthDetail> {
  lock ??= await readMonthLock(service.state);
  const [close] = await closesFrom(service.state, month, 1);
  if (close) {
    const figures = (await keptFigures(service.state, month)) ?? (await figuresOf(service, month));
    const remarks =
      close.month === month
        ? close.remarks
        : [`It was locked with ${close.month}, and not checked by itself.`];
    return { ...headingOf(month, close), blockers: [], remarks, figures };
  }
  const proofs = await proveFloats(service, periodOfMonth(month).to);
  const figures = await figuresOf(service, month, proofs);
  const blockers = await blockersOf(service, month, { lock, proofs, figures });
  return { ...headingOf(month), blockers, remarks: remarksOn(service, figures), figures };
}

function headingOf(month: string, close?: Close): Month {
  return { month, status: close ? 'closed' : 'open', close: close ?? null };
}
