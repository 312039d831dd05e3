import { SAGA_ACTOR } from '../cases/cases';
import { buildJournal, netBy } from '../ledger/journal';
import type { EntryJson } from '../ledger/stored-journal';
import { formatMoney, parseMoney } from '../money/amount';
import { isInMinorUnits, signedUnitsOf } from '../reconciliation/bank-amount';
import { matchWrite } from '../reconciliation/matches';
import type { LineResult } from '../reconciliation/results';
import { countedForImporter, isOverThreshold } from '../reconciliation/threshold';
import type { Service } from '../transfer/service';
import { commitDated } from './dated';
import { sizeOf } from './explain';
import { floatOf } from './float';

interface Charge {
  readonly ledgerAccount?: string;
  readonly bookedOn?: string;
  readonly entries?: readonly EntryJson[];
}

// A line's case counts as new when its reason changes too, and a request lasts no longer than this.
const JUST_OPENED_MS = 30_000;

/**
 * On a float that is held against its statements, posts the journal of each `bank_charge` case that these lines have
 * just opened. One that was open before is left, since a person may have posted its journal already.
 */
export async function withChargesBooked(
  service: Service,
  results: readonly LineResult[],
  actor: string,
): Promise<(LineResult & { isBooked?: boolean })[]> {
  const all = [];
  for (const result of results) {
    const { reason, caseId, isNew, isClosed } = result;
    const isOpened = reason === 'bank_charge' && caseId && isNew && !isClosed;
    const isBooked = isOpened && service.config.outsideBalances && (await book(service, caseId, actor));
    all.push(isBooked ? { ...result, isClosed: true, isBooked } : result);
  }
  return all;
}

async function book(service: Service, caseId: string, actor: string): Promise<boolean> {
  const { store, sagas, ledger } = service;
  const open = await sagas.cases.get(caseId);
  if (open?.status !== 'open' || Date.parse(open.openedAt) < sagas.now() - JUST_OPENED_MS) return false;
  const { ledgerAccount = '', bookedOn, entries: given = [] } = open.details as Charge;
  const fits = given.every(({ amount, currency }) =>
    isInMinorUnits({ units: signedUnitsOf(amount), currency }),
  );
  if (!floatOf(service, ledgerAccount)?.bankAccounts.length || !given[0] || !fits) return false;

  const entries = given.map(({ account, direction, ...money }) => ({
    account,
    direction,
    ...parseMoney(money),
  }));
  const id = `${caseId}:bank_charge`;
  const journal = buildJournal({
    id,
    kind: 'bank_charge',
    transferId: null,
    description: "The bank's charge",
    actor,
    entries,
  });
  const netMinor = netBy(entries, ({ account }) => account).get(ledgerAccount) ?? 0n;
  const amount = { amountMinor: sizeOf(netMinor), currency: given[0].currency };
  const act = { action: 'resolved', actor: SAGA_ACTOR, note: `Booked as ${id}.` };
  try {
    const counted = { kind: netMinor < 0n ? 'withdrawals' : 'deposits', amount, actor } as const;
    const { kind } = await commitDated(
      store,
      [journal],
      bookedOn,
      (dated) => [
        sagas.cases.closeWrite(open, act, sagas.now()),
        matchWrite(service, id, { caseId, bookedOn, ...formatMoney(amount) }),
        ...ledger.writes(dated),
      ],
      await countedForImporter(service, counted),
    );
    return kind === 'committed';
  } catch (error) {
    if (isOverThreshold(error)) return false;
    throw error;
  }
}
