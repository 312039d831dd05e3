const MAX_STEPS = 1_000_000;

/** Whether some of the changes add up to the gap. With too many to try, whether the gap is within their reach. */
export function canExplain(gap: bigint, changes: readonly bigint[]): boolean {
  const least = changes.reduce((sum, change) => (change < 0n ? sum + change : sum), 0n);
  const most = changes.reduce((sum, change) => (change > 0n ? sum + change : sum), 0n);
  if (gap < least || gap > most) return false;
  const sums = new Set([0n]);
  let steps = 0;
  for (const change of changes) {
    steps += sums.size;
    if (sums.has(gap) || steps > MAX_STEPS) return true;
    for (const sum of [...sums]) sums.add(sum + change);
  }
  return sums.has(gap);
}
