// What erasure does to each kind of item that can hold personal data.
import type { BankMovement } from '../accounts/bank-movements';
import type { Case } from '../cases/cases';
import type { Approval } from '../controls/approvals';
import type { AuditEntry } from '../controls/audit-log';
import type { TransferEvent } from '../events/outbox';
import type { Failure } from '../saga/record';
import type { Expression, Key } from '../store/write';
import type { TransferTerms } from '../transfer/terms';
import { ERASED_KEYS } from './layout';
import { idsIn, type Ownership } from './ownership';

export const ERASED = '[erased]';

/** An item of the state table, with the attributes of whichever kind it is. */
export interface ScannedItem extends Key, Partial<Pick<Case, 'status' | 'history' | 'details'>> {
  readonly terms?: TransferTerms;
  /** Of a saga's record. It holds the note of whoever cancelled. */
  readonly failure?: Failure;
  readonly event?: TransferEvent;
  readonly movement?: BankMovement;
  readonly approval?: Approval;
  readonly entry?: AuditEntry;
  readonly fingerprint?: string;
  readonly resultId?: string;
}

export interface Erasing {
  readonly owners: Ownership;
  /** What was over by this ISO time has been kept for the whole retention period. */
  readonly retainedUntil: string;
}

type Kind = keyof typeof ERASED_KEYS;
type Blank = (
  item: ScannedItem,
  erasing: Erasing,
) => Promise<Expression | undefined> | Expression | undefined;

/** Updates, not puts, so that nothing that changes the item meanwhile is undone. */
export function blankingOf(item: ScannedItem, erasing: Erasing): ReturnType<Blank> {
  const kind = (Object.keys(ERASED_KEYS) as Kind[]).find((each) => item.pk.startsWith(ERASED_KEYS[each]));
  return kind && BLANKS[kind](item, erasing);
}

const blankTransfer: Blank = ({ pk, sk, terms, failure }, { owners }) => {
  if (!owners.has(pk.slice(ERASED_KEYS.transfer.length))) return undefined;
  // Its index keys are digests of the reference.
  if (sk === 'lookup') return { expression: 'REMOVE tenantKey, ownerKey' };
  if (failure?.by?.note) return setting({ failure: { ...failure, by: { ...failure.by, note: ERASED } } });
  if (!terms) return undefined;
  const { reference, metadata, purpose, sourceOfFunds, ...kept } = terms;
  // Each field stays, so that a program which reads the beneficiary still finds its type's shape.
  const fields = Object.keys(terms.beneficiary).map((field) => [field, ERASED]);
  const beneficiary: unknown = { ...Object.fromEntries(fields), type: terms.beneficiary.type };
  return setting({ terms: { ...kept, sender: { name: ERASED }, beneficiary } });
};

const blankEvent: Blank = ({ event }, { owners }) => {
  if (!event || !owners.has(event.data.accountId)) return undefined;
  const { reference, metadata, ...data } = event.data as TransferEvent['data'] & { metadata?: unknown };
  return reference === undefined && metadata === undefined
    ? undefined
    : setting({ event: { ...event, data } });
};

const blankMovement: Blank = ({ movement }, { owners }) =>
  movement && owners.has(movement.accountId)
    ? setting({ movement: { ...movement, reference: ERASED } })
    : undefined;

/** A credit that was never booked to anyone belongs to no account, so its payer goes once its own retention is over. */
const blankCase: Blank = async (item, { owners, retainedUntil }) => {
  const { history = [], details: { payer, text, references, ...details } = {} } = item;
  if (item.status !== 'closed') return undefined;
  if (await owners.isNamedIn(item)) {
    const { bankRef, ...kept } = details;
    return setting({
      details: kept,
      history: history.map((act) => ({ ...act, note: withIdsOnly(act.note) })),
    });
  }
  const isOver = history.every(({ at }) => at <= retainedUntil);
  return isOver && (payer ?? text ?? references) !== undefined ? setting({ details }) : undefined;
};

const blankApproval: Blank = async ({ approval }, { owners }) => {
  if (!approval || !(await owners.isNamedIn(approval))) return undefined;
  const journals = approval.journals.map((journal) => ({ ...journal, description: ERASED }));
  return {
    expression:
      'SET approval.#request.#body = :none, approval.#note = :note, approval.journals = :journals, approval.effect = :none, approval.obstacle = :obstacle',
    names: { '#request': 'request', '#body': 'body', '#note': 'note' },
    values: {
      ':none': null,
      ':note': approval.note && ERASED,
      ':journals': journals,
      ':obstacle': approval.obstacle && { ...approval.obstacle, cause: ERASED },
    },
  };
};

const blankAuditNote: Blank = async ({ entry }, { owners }) =>
  entry?.note && (await owners.isNamedIn(entry))
    ? setting({ entry: { ...entry, note: withIdsOnly(entry.note) } })
    : undefined;

/** An idempotency record holds a digest of its request, against which a guess could be tested. Its key stays used. */
const blankFingerprint: Blank = async ({ fingerprint, resultId }, { owners }) =>
  fingerprint && (await owners.isNamedIn(resultId)) ? setting({ fingerprint: ERASED }) : undefined;

const BLANKS: Readonly<Record<Kind, Blank>> = {
  transfer: blankTransfer,
  event: blankEvent,
  delivery: blankEvent,
  movement: blankMovement,
  case: blankCase,
  approval: blankApproval,
  audit: blankAuditNote,
  idempotency: blankFingerprint,
};

/** A note's ids may be all that ties it to the account, or to the journal that settled it. */
function withIdsOnly(note: string): string {
  return [ERASED, ...idsIn(note)].join(' ');
}

function setting(attributes: Readonly<Record<string, unknown>>): Expression {
  const entries = Object.entries(attributes);
  return {
    expression: `SET ${entries.map(([name]) => `#${name} = :${name}`).join(', ')}`,
    names: Object.fromEntries(entries.map(([name]) => [`#${name}`, name])),
    values: Object.fromEntries(entries.map(([name, value]) => [`:${name}`, value])),
  };
}
