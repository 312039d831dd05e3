import type { Money } from '../../../lambdas/money/amount';
import type { ReportsBalance } from '../../../lambdas/partners/balance-port';
import type {
  PaymentRequest,
  Rail,
  Screening,
  Settlement,
  SettlementRequest,
  StatusAnswer,
} from '../../../lambdas/partners/ports';

/** Rejects with an `AssertionError` if the adapter breaks the promise that `name` states. */
export interface ConformanceCheck<Harness> {
  readonly name: string;
  run(harness: Harness): Promise<void>;
}

/**
 * `accepted`: the partner takes it and holds it until `advance`. `reply_lost`: the same, but the reply to the
 * first send never reaches the adapter. `refused`: the partner refuses it, at once or on `advance`.
 */
export type PaymentScenario = 'accepted' | 'reply_lost' | 'refused';

/** The partner's side of a test: its sandbox, or a stand-in for it. */
export interface PaymentHarness<Adapter, Request> {
  /** A new instance over the same records, as each Lambda has. It is called for every question. */
  adapter(): Adapter;
  /** A request under a key never used before, with the partner set to play the scenario. */
  arrange(scenario: PaymentScenario): Request | Promise<Request>;
  /** Lets the partner act on all it has received under the key, recalls first, and delivers what it says. */
  advance(request: Request): void | Promise<void>;
  /** From the partner's own books, never from the adapter. */
  timesPaid(request: Request): number | Promise<number>;
  /** Whether a recall stops a payment that the partner still holds. */
  readonly grantsRecalls: boolean;
}

export type RailHarness = PaymentHarness<Rail, PaymentRequest>;

export interface SettlementHarness extends PaymentHarness<Settlement, SettlementRequest> {
  /** Each network fee that was really charged under the key. */
  feesCharged(request: SettlementRequest): readonly Money[] | Promise<readonly Money[]>;
  /** How often the partner has paid the settlement back. */
  timesRepaid(request: SettlementRequest): number | Promise<number>;
}

/** For a rail or a settlement partner that reports its balance. */
export interface BalanceHarness<Request> extends Omit<
  PaymentHarness<Balanced<Request>, Request>,
  'timesPaid' | 'grantsRecalls'
> {
  /** What the partner holds of ours, from its own books. */
  held(): Money | Promise<Money>;
  /** The time on the adapter's clock. */
  now(): number;
  /** Lets time pass until the partner's balance shows all that it has done. */
  catchUp(): void | Promise<void>;
}

interface Balanced<Request> extends ReportsBalance {
  send(request: Request): Promise<StatusAnswer>;
  status(request: Request): Promise<StatusAnswer>;
}

/** A verdict, or a failure: `reply_lost` approves but loses the first reply, and `outage` never answers. */
export type ScreeningScenario = 'approved' | 'rejected' | 'review' | 'reply_lost' | 'outage';

export interface ScreeningHarness {
  adapter(): Screening;
  arrange(scenario: ScreeningScenario): PaymentRequest | Promise<PaymentRequest>;
}
