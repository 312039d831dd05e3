/** One shard's part of a hold. */
export interface Part {
  readonly shard: number;
  readonly amountMinor: bigint;
  /** The most that may ever have been taken from the shard, this part included. */
  readonly shareMinor: bigint;
}

/**
 * Divides a ceiling among shards as evenly as what they have already given allows. Taking from a shard within
 * its share changes no share, so transfers that read the shards at different moments agree on every one.
 */
export function sharesOf(ceilingMinor: bigint, takenMinor: readonly bigint[]): bigint[] {
  const shares = [...takenMinor];
  if (sum(takenMinor) >= ceilingMinor) return shares;
  let open = takenMinor.map((taken, shard) => ({ taken, shard }));
  let rest = ceilingMinor;
  for (;;) {
    const count = BigInt(open.length);
    const level = rest / count;
    const full = open.filter(({ taken }) => taken > level);
    if (full.length === 0) {
      for (const [index, { shard }] of open.entries())
        shares[shard] = level + (index < rest % count ? 1n : 0n);
      return shares;
    }
    rest -= sum(full.map(({ taken }) => taken));
    open = open.filter(({ taken }) => taken <= level);
  }
}

/**
 * Where to take an amount from, looking from the shard `first` on: one shard with room for it, or else several.
 * `undefined` if all together have too little.
 */
export function partsOf(
  amountMinor: bigint,
  ceilingMinor: bigint,
  takenMinor: readonly bigint[],
  first: number,
): Part[] | undefined {
  const rooms = sharesOf(ceilingMinor, takenMinor)
    .map((shareMinor, shard) => ({ shard, shareMinor, roomMinor: shareMinor - (takenMinor[shard] ?? 0n) }))
    .filter(({ roomMinor }) => roomMinor > 0n);
  const largeEnough = rooms.filter(({ roomMinor }) => roomMinor >= amountMinor);
  const choices = largeEnough.length > 0 ? largeEnough : rooms;
  const inTurn = [
    ...choices.filter(({ shard }) => shard >= first),
    ...choices.filter(({ shard }) => shard < first),
  ];
  const parts: Part[] = [];
  let wanted = amountMinor;
  for (const { shard, shareMinor, roomMinor } of inTurn) {
    const part = wanted < roomMinor ? wanted : roomMinor;
    parts.push({ shard, shareMinor, amountMinor: part });
    wanted -= part;
    if (wanted === 0n) return parts;
  }
  return undefined;
}

export function sum(amounts: readonly bigint[]): bigint {
  return amounts.reduce((total, amount) => total + amount, 0n);
}
