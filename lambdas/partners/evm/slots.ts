import type { PartnerRecords, RecordTransaction } from '../records';
import type { EvmOptions, Hex } from './definition';

/** One signed transaction. It is stored before it is broadcast, so no hash is ever unknown to us. */
export interface Attempt {
  readonly hash: Hex;
  readonly bytes: Hex;
  readonly cancels: boolean;
  readonly signedAt: number;
  readonly gas: string;
  readonly maxFeePerGas: string;
  readonly maxPriorityFeePerGas: string;
}

export type RefusalCode = 'recalled' | 'settlement_reverted' | 'settlement_failed';

export interface Outcome {
  readonly result: 'done' | RefusalCode;
  readonly hash: Hex;
}

export interface StoredFee {
  readonly hash: Hex;
  readonly wei: string;
}

/** ETH and tokens, as decimal digits of their smallest units. */
interface Funds {
  readonly wei: string;
  readonly tokens: string;
}

/** A nonce and all that was signed for it. The chain mines at most one, which is why a key pays once. */
export interface Slot {
  readonly key: string;
  readonly nonce: number;
  readonly token: Hex;
  readonly recipient: Hex;
  readonly amountMinor: string;
  readonly openedAt: number;
  /** The most that this slot and all before it may spend: a running total, which the first release lacks. */
  readonly committed?: Funds;
  readonly replaced: readonly Pick<Attempt, 'hash' | 'cancels'>[];
  readonly latest: Attempt;
  readonly recalled?: boolean;
  readonly outcome?: Outcome;
  /** The fees that this key reports. Each fee is on exactly one slot. */
  readonly fees: readonly StoredFee[];
  /** The keys of the abandoned slots whose fees it took over. */
  readonly adopted?: readonly string[];
}

/** A key that was refused before it took a nonce, and never will take one. */
export interface Blocked {
  readonly blocked: RefusalCode;
}

type Claim = Blocked | { readonly wallet: string; readonly nonce: number };

/** The wallet's nonces in the partner's records. Every change is conditional, so Lambdas may race. */
export class Slots {
  private readonly wallet: string;
  private readonly cursorName: string;
  private readonly counterName: string;

  constructor(
    private readonly records: PartnerRecords,
    { chainId, wallet }: Pick<EvmOptions, 'chainId' | 'wallet'>,
  ) {
    this.wallet = `${chainId}:${wallet.toLowerCase()}`;
    this.cursorName = `concluded#${this.wallet}`;
    this.counterName = `next#${this.wallet}`;
  }

  /** No slot has this nonce or a later one. */
  async nextNonce(): Promise<number> {
    return (await this.records.get<number>(this.counterName)) ?? 0;
  }

  at(nonce: number): Promise<Slot | undefined> {
    return this.records.get<Slot>(this.slotName(nonce));
  }

  async find(key: string): Promise<Slot | Blocked | undefined> {
    const claim = await this.records.get<Claim>(claimName(key));
    return claim && this.follow(claim);
  }

  /** Takes the next nonce together with its signed bytes, so a crash never leaves a nonce with nothing to send. */
  async open(
    key: string,
    minedCount: number,
    fill: (nonce: number) => Promise<Slot | Blocked>,
  ): Promise<Slot | Blocked> {
    const claim = await this.records.transact(async (records): Promise<Claim> => {
      const existing = await records.get<Claim>(claimName(key));
      if (existing) return existing;
      const next = await records.get<number>(this.counterName);
      const nonce = Math.max(next ?? 0, minedCount);
      const slot = await fill(nonce);
      if ('blocked' in slot) {
        records.set(claimName(key), slot);
        return slot;
      }
      // If the slot is taken by now the counter has moved too, and the commit fails on that.
      await records.get(this.slotName(nonce));
      records.set(this.counterName, nonce + 1);
      records.set(this.slotName(nonce), slot);
      // If the wallet was used before, its earlier nonces have no slots.
      if (next === undefined && (await records.get(this.cursorName)) === undefined) {
        records.set(this.cursorName, nonce);
      }
      const opened = { wallet: this.wallet, nonce };
      records.set(claimName(key), opened);
      return opened;
    });
    return this.follow(claim);
  }

  /** Blocks the key, unless it holds a nonce already. */
  async block(key: string, blocked: RefusalCode): Promise<Slot | Blocked> {
    return this.follow(await this.records.update<Claim>(claimName(key), (claim) => claim ?? { blocked }));
  }

  markRecalled({ nonce }: Slot): Promise<Slot> {
    return this.change(nonce, (slot) => (slot.recalled ? slot : { ...slot, recalled: true }));
  }

  /** Of two Lambdas that replace the same attempt one wins, and both go on with the winner's bytes. */
  replace({ nonce, latest: { hash, cancels } }: Slot, latest: Attempt): Promise<Slot> {
    return this.change(nonce, (slot) =>
      slot.latest.hash === hash ? { ...slot, latest, replaced: [...slot.replaced, { hash, cancels }] } : slot,
    );
  }

  conclude({ nonce }: Slot, outcome: Outcome, fee: StoredFee): Promise<Slot> {
    return this.change(nonce, (slot) => ({ ...slot, outcome, fees: [...slot.fees, fee] }));
  }

  /** Moves an abandoned slot's fees to one whose saga is still running, to be booked. Returns whether it is now concluded. */
  adopt(heir: Slot, abandoned: Slot, outcome: Outcome, fee: StoredFee): Promise<boolean> {
    return this.records.transact(async (records) => {
      const to = await this.read(records, heir.nonce);
      const from = await this.read(records, abandoned.nonce);
      if (to.outcome || from.outcome) return from.outcome !== undefined;
      records.set(this.slotName(from.nonce), { ...from, outcome, fees: [] });
      records.set(this.slotName(to.nonce), {
        ...to,
        fees: [...to.fees, ...from.fees, fee],
        adopted: [...(to.adopted ?? []), ...(from.adopted ?? []), from.key],
      });
      return true;
    });
  }

  /** Every nonce below this one is concluded. */
  async concludedBelow(): Promise<number> {
    return (await this.records.get<number>(this.cursorName)) ?? 0;
  }

  async raiseConcludedBelow(nonce: number): Promise<void> {
    await this.records.update<number>(this.cursorName, (stored) => Math.max(stored ?? 0, nonce));
  }

  /** A concluded slot never changes, so its answer and its fees are the same each time. */
  private change(nonce: number, change: (slot: Slot) => Slot): Promise<Slot> {
    return this.records.transact(async (records) => {
      const slot = await this.read(records, nonce);
      const next = slot.outcome ? slot : change(slot);
      if (next !== slot) records.set(this.slotName(nonce), next);
      return next;
    });
  }

  private async follow(claim: Claim): Promise<Slot | Blocked> {
    if ('blocked' in claim) return claim;
    // The same nonce of another wallet would be a second payment, not a replacement.
    if (claim.wallet !== this.wallet) {
      throw new Error(
        `This settlement began on ${claim.wallet}. Give a new wallet or chain a new partner name.`,
      );
    }
    return this.read(this.records, claim.nonce);
  }

  private async read(records: Pick<RecordTransaction, 'get'>, nonce: number): Promise<Slot> {
    const slot = await records.get<Slot>(this.slotName(nonce));
    if (!slot) throw new Error(`The record of nonce ${nonce} is missing.`);
    return slot;
  }

  private slotName(nonce: number): string {
    return `slot#${this.wallet}#${nonce}`;
  }
}

const claimName = (key: string): string => `key#${key}`;
