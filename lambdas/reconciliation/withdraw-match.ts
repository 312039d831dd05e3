import { SAGA_ACTOR } from '../cases/cases';
import type { MoneyJson } from '../money/amount';
import type { Write } from '../store/write';
import type { Service } from '../transfer/service';
import { breakWrite, detailsOf, REOPENED } from './breaks';
import type { LinePlace } from './line';
import { lineUnmatchWrite, type Match, withdrawnWrite } from './matches';

const REMEDY =
  "The booking that it was matched with is not known to be this entry's. Import its statement again, and the " +
  'case will say what to do.';

interface Withdrawn {
  readonly journalId: string;
  readonly caseId: string;
  readonly amount: MoneyJson;
  readonly place: LinePlace;
}

/** Takes a line's match from it and opens its case, together, so that its money is never left unexplained. */
export async function unmatchWrites(service: Service, withdrawn: Withdrawn): Promise<Write[]> {
  const { journalId, caseId, amount, place } = withdrawn;
  const { sagas } = service;
  const found = {
    reason: `unmatched_${place.direction}`,
    remedy: REMEDY,
    details: { ...place, amount },
  } as const;
  const known = await sagas.cases.get(caseId);
  const act = { action: REOPENED, actor: SAGA_ACTOR, note: `Its match with ${journalId} was withdrawn.` };
  const opening = known
    ? sagas.cases.reopenWrite({ ...known, reason: found.reason, details: detailsOf(found) }, act, sagas.now())
    : breakWrite(service, caseId, found);
  return [lineUnmatchWrite(service, caseId, journalId), opening];
}

/** Frees a journal from its line. If another import or a person has changed the match meanwhile, theirs stands. */
export async function withdrawMatch(service: Service, withdrawn: Withdrawn): Promise<void> {
  const { journalId, caseId } = withdrawn;
  const writes = await unmatchWrites(service, withdrawn);
  await service.store.commit(() => [...writes, withdrawnWrite(service, journalId, caseId)]);
}

/** The line that has the journal by a guess, if one does. */
export function guessOn(
  journalId: string,
  { guess, caseId, amount }: Partial<Match> = {},
): Withdrawn | undefined {
  if (!guess || !caseId || !amount) return undefined;
  const { isPayerOther, ...place } = guess;
  return { journalId, caseId, amount, place };
}
