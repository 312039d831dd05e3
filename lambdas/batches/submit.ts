import type { Viewer } from '../accounts/viewer';
import { describeMoney, formatMoney } from '../money/amount';
import { commitRequest, Refusal } from '../store/request';
import type { UnitOfWork } from '../store/unit-of-work';
import { IS_NEW, refusedAs, type Write } from '../store/write';
import type { Service } from '../transfer/service';
import { minorOf } from './allowance';
import {
  type Batch,
  BATCH_CHANGED,
  batchChanged,
  batchWrite,
  changeBatch,
  changed,
  nameKey,
  nameTaken,
} from './batch';
import { assertDraft } from './draft';
import { releaseWrites } from './repeats';
import { type Review, reviewRows, type Totals, totalsOf } from './review';
import { queueWrite, type Row } from './rows';
import { rowsToSend } from './summary';
import { wakeSender } from './wake';

/** It repeats what the preview showed, so that nobody sends or approves rows that they have not seen. */
export interface Submission {
  readonly version: number;
  readonly rowCount: number;
  /** What to do with rows that a recent batch has too. Without it, they refuse the request. */
  readonly repeats?: 'send' | 'skip';
}

/** A submission or a retry that has passed every check. */
export interface Plan {
  /** As it will be stored. */
  readonly batch: Batch;
  readonly totals: Totals;
  /** How many of its rows repeat a recent batch's. */
  readonly repeatCount: number;
  readonly writes: readonly Write[];
}

const NAME_TAKEN = 'name_taken';

export async function planSubmission(
  service: Service,
  draft: Batch,
  submission: Submission,
  actor: string,
): Promise<Plan> {
  const { store, state } = service;
  assertDraft(draft);
  const review = await reviewed(service, draft, submission);
  const [error] = review.errors;
  if (error) {
    const detail = `${review.errors.length} of its rows cannot be paid, so none is. Row ${error.row}: ${error.message}`;
    throw new Refusal('impossible', 'batch_has_errors', detail);
  }
  const submitted = { submittedAt: store.clock.now(), submittedBy: actor };
  const plan = planOf(service, { ...draft, ...submitted }, review, submission);
  const takeName = refusedAs(NAME_TAKEN, state.put({ ...nameKey(draft), batchId: draft.id }, IS_NEW));
  return { ...plan, writes: [...plan.writes.slice(0, 1), takeName, ...plan.writes.slice(1)] };
}

/** Rows that could still not be paid stay as they are, and hold up no others. */
export async function planRetry(service: Service, batch: Batch, submission: Submission): Promise<Plan> {
  if (batch.status !== 'sent' || batch.erased) {
    const remedy =
      batch.status === 'sending' ? 'Wait until every row has been sent once.' : 'Pay them in a new batch.';
    throw new Refusal(
      'conflict',
      'batch_not_sent',
      `The batch is ${batch.status}, so no row can be sent again. ${remedy}`,
    );
  }
  return planOf(service, batch, await reviewed(service, batch, submission), submission);
}

export async function commitPlan(
  { store }: Service,
  { batch, writes }: Plan,
  work?: UnitOfWork,
): Promise<Batch> {
  await commitRequest(store, {
    resultId: batch.id,
    work,
    writes: () => writes,
    refusals: { [BATCH_CHANGED]: batchChanged, [NAME_TAKEN]: nameTaken },
  });
  await wakeSender(batch.id);
  return batch;
}

/** No row is sent after this commits. The sender then cancels the transfers that are under way. */
export async function cancelBatch(
  service: Service,
  viewer: Viewer,
  id: string,
  { actor, version }: { readonly actor: string; readonly version?: number },
  work?: UnitOfWork,
): Promise<Batch> {
  const stop = ({ status, rowCount, version: current }: Batch): { change: Partial<Batch> } => {
    if ((version ?? current) !== current) throw batchChanged();
    if (status === 'cancelling' || status === 'cancelled') return { change: {} };
    const next = status === 'draft' ? 'cancelled' : 'cancelling';
    return { change: { status: next, cancelFrom: rowCount, cancelledBy: actor, waitingFor: undefined } };
  };
  const batch = await changeBatch(service, viewer, id, stop, work);
  if (batch.status === 'cancelling') await wakeSender(id);
  return batch;
}

async function reviewed(service: Service, batch: Batch, { version }: Submission): Promise<Review> {
  if (batch.version !== version) throw batchChanged();
  return reviewRows(service, batch, await rowsToSend(service, batch));
}

function planOf(service: Service, current: Batch, review: Review, submission: Submission): Plan {
  const { sound, repeats, account } = review;
  if (sound.length !== submission.rowCount) {
    const detail = `There are ${sound.length} rows to send, not ${submission.rowCount}. Read the preview again.`;
    throw new Refusal('conflict', BATCH_CHANGED, detail, 'rowCount');
  }
  const rows = withRepeatsDecided(review, submission);
  if (rows.length === 0) throw new Refusal('impossible', 'nothing_to_send', 'The batch has no row to send.');
  const totals = totalsOf(current, rows);
  const shortMinor = minorOf(totals.send) - minorOf(account.balance);
  if (shortMinor > 0n) {
    const short = describeMoney(formatMoney({ amountMinor: shortMinor, currency: account.currency }));
    const detail = `The rows cost ${describeMoney(totals.send)}, and the account holds ${describeMoney(account.balance)}. Nothing is sent until it has ${short} more.`;
    throw new Refusal('impossible', 'insufficient_funds', detail);
  }
  const { state } = service;
  const batch = changed(current, { status: 'sending', queued: rows.length, sent: 0 });
  return {
    batch,
    totals,
    repeatCount: rows.filter(({ row }) => repeats.byRow.has(row)).length,
    writes: [
      batchWrite(state, batch),
      queueWrite(state, batch.id, rows),
      ...releaseWrites(service, batch, rows, repeats),
    ],
  };
}

function withRepeatsDecided(
  { sound, repeats: { byRow } }: Review,
  { repeats: decision }: Submission,
): readonly Row[] {
  const fresh = sound.filter(({ row }) => !byRow.has(row));
  if (decision === 'skip') return fresh;
  if (decision === 'send' || fresh.length === sound.length) return sound;
  const [earlier] = byRow.values();
  const detail = `${sound.length - fresh.length} of its rows pay the same beneficiary the same amount as a recent batch, such as ${earlier?.id}. Give repeats as "send" to pay them again, or "skip" to leave them out.`;
  throw new Refusal('conflict', 'confirmation_required', detail, 'repeats');
}
