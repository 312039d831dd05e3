import type { MoneyJson } from '../../money/amount';
import type { PartnerTiming } from '../../partners/definition';
import type { StepDefinition, Wait } from '../../saga/definition';
import type { StepHandler } from '../../saga/handlers';
import type { OpenCase, SagaRecord } from '../../saga/record';
import type { Decisions } from '../decisions';
import type { TransferConfig } from '../definition';
import type { TransferDeps } from '../deps';
import type { Transfer, TransferTerms } from '../terms';

type Port = 'screening' | 'settlement' | 'rail';
type WithoutName<Step> = Step extends unknown ? Omit<Step, 'name'> : never;

/** What a step's function, or its compensation's, may do beyond changing the saga. The IAM grants derive from it. */
export interface StepAccess {
  /** Posts journals. Only `customers` may change a customer's balance. */
  readonly posts?: 'own_accounts' | 'customers';
  readonly readsJournals?: boolean;
  /** Further actions on the state table, each with the key prefixes that it may touch. */
  readonly items?: Readonly<
    Partial<Record<'GetItem' | 'Query' | 'PutItem' | 'UpdateItem', readonly string[]>>
  >;
}

export interface CaseReasonInfo {
  /** What the case is about, and what to do. */
  readonly advice: string;
}

export interface StepCases {
  readonly reasons?: Readonly<Record<string, CaseReasonInfo>>;
  /** Whom to ask, and for how much. @default nobody, and the amount sent */
  readonly subject?: (terms: TransferTerms) => {
    readonly partner: string | null;
    readonly amount: MoneyJson;
  };
  /** The actions allowed now on one of this step's cases, beside `retry` on a stuck one. */
  readonly decisions?: (deps: TransferDeps, transfer: Transfer, open: OpenCase) => Decisions | undefined;
}

export const PLACES = ['sender', 'transit', 'settlement', 'rail', 'beneficiary'] as const;

export type Place = (typeof PLACES)[number];

export interface Whereabouts {
  readonly place: Place;
  readonly amount: MoneyJson;
  readonly message: string;
  /** A partner may have moved the money on without telling us. */
  readonly isUncertain?: boolean;
}

export interface WaitWords {
  /** A stable code. */
  readonly reason: string;
  /** For the sender: what it waits for, and what happens at the deadline. It never gives a screening reason. */
  readonly message: string;
}

/** What the API says of a transfer that is at this step. The console and the CLI show it as it is. */
export interface StepWords {
  /** While the step, or its compensation, is in the wait of that name. */
  readonly waiting?: (transfer: Transfer, wait: string) => WaitWords;
  /** Where the step leaves the sender's money, if it has moved it. A later step's answer comes first. */
  readonly whereabouts?: (transfer: Transfer) => Whereabouts | undefined;
}

/** The definition of one step of a transfer. */
export interface TransferStep {
  /** It names states and stored records, so it must never change. */
  readonly name: string;
  /** For people. */
  readonly label: string;
  /** @default "Undo" and the label */
  readonly undoLabel?: string;
  /** The step's function and its compensation's are bundled with the adapters of this port. */
  readonly port?: Port;
  /** If false, the step saves a read, and its terms lack whatever may name a person. @default true */
  readonly needsPersonalData?: boolean;
  readonly task: (config: TransferConfig) => WithoutName<StepDefinition>;
  readonly access?: { readonly step?: StepAccess; readonly undo?: StepAccess };
  readonly handler: (deps: TransferDeps) => StepHandler<TransferTerms>;
  readonly cases?: StepCases;
  readonly words?: StepWords;
}

export function inTransit({ direction }: SagaRecord, amount: MoneyJson): Whereabouts {
  const way = direction === 'forward' ? 'to the beneficiary' : 'back to the sender';
  return { place: 'transit', amount, message: `We hold it until it can go ${way}.` };
}

/** A wait for each partner on the port, named after the partner. */
export function sendWaits(config: TransferConfig, port: Port): Record<string, Wait> {
  return partnerWaits(config, port, ({ wait }) => wait);
}

/** The same for a recall or a recovery. */
export function undoWaits(config: TransferConfig, port: Port): Record<string, Wait> {
  // A recall must outlast the quiet period, or a send that was merely lost would always need a person.
  return partnerWaits(config, port, ({ undoWait, lagSeconds }) => ({
    ...undoWait,
    deadlineSeconds: Math.max(undoWait.deadlineSeconds, config.timing.timeoutSeconds + lagSeconds + 1),
  }));
}

function partnerWaits(
  { partners }: TransferConfig,
  port: Port,
  pick: (timing: PartnerTiming) => Wait,
): Record<string, Wait> {
  const onPort = Object.entries(partners).filter(([, partner]) => partner.port === port);
  return Object.fromEntries(onPort.map(([name, { timing }]) => [name, pick(timing)]));
}
