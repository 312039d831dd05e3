import { sha256 } from '../../store/ids';

/** Names the layout of a sealed export, in its first line. */
export const SEALED_FORMAT = 'counterpost-sealed-1';

/** Vouches for the journals that were posted on one UTC day, and through `previous` for every day before. */
export interface Seal {
  readonly day: string;
  readonly journals: number;
  readonly digest: string;
  /** The hash of the day before's seal. The first seal has none, and so says that no journal is older. */
  readonly previous: string | null;
  readonly sealedAt: string;
  readonly hash: string;
}

export function hashOf({ day, journals, digest, previous, sealedAt }: Omit<Seal, 'hash'>): string {
  return sha256(JSON.stringify(['counterpost-seal-1', day, journals, digest, previous, sealedAt]));
}
