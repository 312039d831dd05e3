import { isDeepStrictEqual } from 'node:util';
import { type Case, SAGA_ACTOR } from '../cases/cases';
import { describeMoney } from '../money/amount';
import { isClosedByPerson } from '../reconciliation/breaks';
import { derivedId } from '../store/ids';
import { isSameWhenStored } from '../store/store';
import { attributeIs, type Key, type Write } from '../store/write';
import { type Float, tokenFloatOf } from './float';
import { BALANCE_MISMATCH } from './names';
import type { Reconciliation, StatementGap } from './reconciliation';
import { lastCaseOf, type Progress, progressOf } from './records';

const MAX_GAPS = 100;

/** A gap whose case a person has resolved is no longer reported. Any money that it hides is still left over. */
export function acceptedGaps({ acceptedGaps: earlier = [] }: Progress, last?: Case): StatementGap[] {
  const resolved = isClosedByPerson(last) ? (last?.details.gaps as StatementGap[]) : [];
  return [...earlier, ...withoutGaps(resolved, earlier)].slice(-MAX_GAPS);
}

export function withoutGaps(
  gaps: readonly StatementGap[],
  accepted: readonly StatementGap[],
): StatementGap[] {
  return gaps
    .filter((gap) => !accepted.some((each) => isDeepStrictEqual({ ...each }, { ...gap })))
    .slice(-MAX_GAPS);
}

/** A float has one open case at most, which follows its latest reconciliation. */
export async function caseChange(
  float: Float,
  latest: Reconciliation,
  { version }: Progress,
  last?: Case,
): Promise<{ caseId?: string; writes: Write[] }> {
  const { sagas, state } = float.service;
  const unchanged = { caseId: last?.id, writes: [] };
  if (latest.status !== 'mismatch') {
    const act = { action: 'resolved', actor: SAGA_ACTOR, note: `Nothing is left over as of ${latest.asOf}.` };
    return last?.status === 'open'
      ? { ...unchanged, writes: [sagas.cases.closeWrite(last, act, sagas.now())] }
      : unchanged;
  }
  const details = detailsOf(float, latest);
  if (last?.status === 'open') {
    // A case that was read is its whole item, key included.
    const revised = state.put({ ...(last as Case & Key), details }, attributeIs('status', 'open'));
    return isSameWhenStored(last.details, details) ? unchanged : { ...unchanged, writes: [revised] };
  }
  // Resolving it silences that day's difference, and not the next day's.
  const isResolved =
    isClosedByPerson(last) &&
    latest.gaps.length === 0 &&
    isSameWhenStored([last?.details.day, last?.details.amount], [latest.day, latest.leftOver]);
  if (isResolved || (await isGasOfOpenCase(float, latest))) return unchanged;
  const id = derivedId('case', BALANCE_MISMATCH, float.account, `${version}`);
  return {
    caseId: id,
    writes: [sagas.cases.openWrite({ id, reason: BALANCE_MISMATCH, details }, sagas.now())],
  };
}

/** Whoever takes tokens from a wallet spends its gas too, and that is one matter. */
async function isGasOfOpenCase(float: Float, { leftOver }: Reconciliation): Promise<boolean> {
  const tokens = tokenFloatOf(float);
  if (!tokens || !leftOver.amount.startsWith('-')) return false;
  return (await lastCaseOf(float.service, await progressOf(float.service, tokens)))?.status === 'open';
}

function detailsOf(float: Float, latest: Reconciliation): Case['details'] {
  const { account, day, asOf, outside, ledger, inTransit, leftOver, gaps } = latest;
  return {
    partner: float.partners.length === 1 ? float.partners[0] : undefined,
    amount: leftOver,
    float: account,
    day,
    asOf,
    outside,
    ledger,
    inTransit,
    gaps,
    remedy: remedyFor(float, latest),
  };
}

function remedyFor(
  { bankAccounts }: Float,
  { account, sources, leftOver, gaps: [gap] }: Reconciliation,
): string {
  if (gap) {
    return (
      `A statement of ${gap.bankAccount} is missing between ${gap.after} (${gap.afterDay}) and ${gap.before} ` +
      `(${gap.beforeDay}). Book nothing: import it, and this case closes by itself. If the bank has none, resolve.`
    );
  }
  const isShort = leftOver.amount.startsWith('-');
  const amount = describeMoney({ ...leftOver, amount: leftOver.amount.replace('-', '') });
  const where = sources.map(({ name }) => name).join(' and ');
  const causes = isShort
    ? bankAccounts.length > 0
      ? 'a journal that the bank never carried out, or an entry whose case was resolved with nothing booked'
      : 'a withdrawal or a charge that nobody booked, or a top-up that has not arrived. If nobody made it, treat the ' +
        'key or token as stolen, and pause its corridors'
    : 'an opening balance or a top-up that nobody booked, or money that came back';
  return (
    `There is ${amount} ${isShort ? 'less' : 'more'} in ${where} than ${account} and its items in transit explain. ` +
    `Look for ${causes}. Post a journal for what you find, with any gas or fee, dated the day that it moved. ` +
    'Then run counterpost floats reconcile, and this case closes by itself.'
  );
}
