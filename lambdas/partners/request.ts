export interface PartnerRequest {
  /** The idempotency key, `<transferId>:<step>`: the same on every attempt. */
  readonly key: string;
  readonly transferId: string;
  /** When the transfer was accepted, in milliseconds: a time that is the same on every attempt. */
  readonly acceptedAt: number;
  /** The scenario that a sandbox partner plays. Never set in live mode. */
  readonly simulate?: string;
}
