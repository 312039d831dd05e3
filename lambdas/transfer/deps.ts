import { SAGA_ACTOR } from '../cases/cases';
import { LEAD_STEP } from '../ledger/day-index';
import type { Journal } from '../ledger/journal';
import type { Ledger, PostingOptions } from '../ledger/ledger';
import type { Adapters } from '../partners/adapters';
import type { Undone, Writes } from '../saga/handlers';
import { stepOf } from '../saga/record';
import type { Sagas } from '../saga/sagas';
import type { TransferConfig } from './definition';
import { journalId } from './journals';
import type { Transfer, TransferTerms } from './terms';

/** What a step works with. Only this folder joins the saga to the ledger. */
export interface TransferDeps {
  readonly config: TransferConfig;
  readonly sagas: Sagas<TransferTerms>;
  readonly ledger: Ledger;
  readonly adapters: Adapters;
}

/** Posts the journals in the transaction of a saga's move. */
export function posting(
  { ledger }: TransferDeps,
  { terms, record }: Transfer,
  journals: () => readonly Journal[] | Promise<readonly Journal[]>,
  options?: PostingOptions,
): Writes {
  const lead = stepOf(record, LEAD_STEP);
  const leadPostedAt = lead.outcome === 'done' ? lead.outcomeAt : undefined;
  return async ({ version }) =>
    ledger.writes(await journals(), { ...options, group: terms.corridor, sequence: version, leadPostedAt });
}

export function reversal(
  { ledger }: TransferDeps,
  transfer: Transfer,
  step: string,
  actor = SAGA_ACTOR,
): Promise<Journal> {
  return ledger.reversal(journalId(transfer, step), actor);
}

/** The compensation of a step whose whole effect is its journal. */
export async function mirrored(deps: TransferDeps, transfer: Transfer, step: string): Promise<Undone> {
  const mirror = await reversal(deps, transfer, step);
  return { kind: 'undone', writes: posting(deps, transfer, () => [mirror]) };
}

/** How the saga waits for the partner that a transfer's terms name. */
export function partnerTiming(
  { config }: TransferDeps,
  name?: string,
): { wait?: string; lagSeconds?: number } {
  if (name === undefined) return {};
  const partner = config.partners[name];
  // The quiet period needs the partner's lag. A guess could refund a transfer that was paid.
  if (!partner)
    throw new Error(`The partner ${name} is not deployed. Keep a partner until its transfers have ended.`);
  return { wait: name, lagSeconds: partner.timing.lagSeconds };
}
