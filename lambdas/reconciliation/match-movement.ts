import { type BankMovement, bankMovementsByReference } from '../accounts/bank-movements';
import type { Service } from '../transfer/service';
import { type Finding, isReversed, type Line, matchedLines, tryMatch } from './matches';

/** A line that quotes no payout: a deposit or a withdrawal, if one was booked under any of its references. */
export async function matchMovement(service: Service, line: Line): Promise<Finding> {
  const kind = line.direction === 'credit' ? 'deposit' : 'withdrawal';
  const references = new Set(
    [line.bankRef, line.paymentRef, ...line.references].filter((text) => text !== undefined),
  );
  const found = await Promise.all([...references].map((text) => bankMovementsByReference(service, text)));
  const movements = found.flat().filter((movement) => movement.kind === kind);
  const holders = await matchedLines(
    service,
    movements.map(({ id }) => id),
  );
  const ours = movements[holders.indexOf(line.id)];
  if (ours) return { kind, journalId: ours.id, isNew: false };

  let nearest: BankMovement | undefined;
  for (const movement of movements.filter((_, index) => !holders[index])) {
    const isSameAmount = movement.amount.amount === line.amount && movement.amount.currency === line.currency;
    if ((!isSameAmount && nearest) || (await isReversed(service, movement.id))) continue;
    const matched = isSameAmount && (await tryMatch(service, line, { kind, journalId: movement.id }));
    if (matched) return matched;
    if (!isSameAmount) nearest = movement;
  }
  if (!nearest) return { kind: 'break', reason: `unmatched_${line.direction}` };
  return {
    kind: 'break',
    reason: 'amount_mismatch',
    details: { expected: nearest.amount, journalId: nearest.id },
  };
}
