import type { PartnerTiming } from '../partners/definition';
import type { Corridor } from '../pricing/definition';
import type { RetryPolicy, SagaDefinition, Wait } from '../saga/definition';

export type Mode = 'sandbox' | 'live';

export interface TransferTiming {
  readonly quoteSeconds: number;
  /** A mid rate older than this gives no quote. Absent in the sandbox, whose rates never go stale. */
  readonly maxRateAgeSeconds?: number;
  /** For a person to decide a screening review. */
  readonly review: Wait;
  /** For a paused corridor to reopen, after which the transfers that it holds are refunded. */
  readonly pause: Wait;
  readonly retry: RetryPolicy;
  readonly timeoutSeconds: number;
  readonly leaseSeconds: number;
}

/** All that the functions know of the stack's props. It is plain JSON, bundled with each. */
export interface TransferConfig {
  readonly mode: Mode;
  readonly corridors: readonly Corridor[];
  readonly partners: Readonly<Record<string, { readonly port: string; readonly timing: PartnerTiming }>>;
  readonly timing: TransferTiming;
  /** Mid rates by pair, such as `EUR/KES`, that hold until an operator sets others. */
  readonly defaultRates: Readonly<Record<string, string>>;
}

export type TransferStep = 'screen' | 'reserve' | 'swap' | 'settle' | 'payout' | 'complete';

export const REVIEW_WAIT = 'review';
export const PAUSE_WAIT = 'paused';

export function transferSaga({ partners, timing }: TransferConfig): SagaDefinition {
  const { retry, timeoutSeconds, leaseSeconds } = timing;
  const waits = (port: string, pick: (partner: PartnerTiming) => Wait): Record<string, Wait> =>
    Object.fromEntries(
      Object.entries(partners).flatMap(([name, partner]) =>
        partner.port === port ? [[name, pick(partner.timing)]] : [],
      ),
    );
  const sending = ({ wait }: PartnerTiming): Wait => wait;
  // A recall must outlast the quiet period, or a send that was merely lost would always need a person.
  const undoing = ({ undoWait, lagSeconds }: PartnerTiming): Wait => ({
    ...undoWait,
    deadlineSeconds: Math.max(undoWait.deadlineSeconds, timeoutSeconds + lagSeconds + 1),
  });
  return {
    name: 'transfer',
    retry,
    timeoutSeconds,
    leaseSeconds,
    steps: [
      { name: 'screen', kind: 'check', namedWaits: { [REVIEW_WAIT]: timing.review } },
      {
        name: 'reserve',
        kind: 'compensatable',
        compensation: { audience: 'the sender, whose balance comes back' },
      },
      {
        name: 'swap',
        kind: 'compensatable',
        compensation: { audience: 'treasury, whose FX position closes' },
      },
      {
        name: 'settle',
        kind: 'compensatable',
        namedWaits: { [PAUSE_WAIT]: timing.pause, ...waits('settlement', sending) },
        compensation: {
          audience: 'the settlement partner, who pays back',
          namedWaits: waits('settlement', undoing),
        },
      },
      {
        name: 'payout',
        kind: 'pivot',
        namedWaits: waits('rail', sending),
        recall: { namedWaits: waits('rail', undoing) },
      },
      { name: 'complete', kind: 'retriable' },
    ],
  };
}
