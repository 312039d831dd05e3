import { getAccount } from '../accounts/accounts';
import { LIMIT_EXCEEDED } from '../accounts/limits';
import { describeMoney } from '../money/amount';
import { readMarket } from '../pricing/market';
import { Refusal } from '../store/request';
import type { Write } from '../store/write';
import { startTransfer, termsOf } from '../transfer/accept';
import type { Service } from '../transfer/service';
import type { TransferTerms } from '../transfer/terms';
import { allowanceOf, assertWithinTransferLimit, minorOf } from './allowance';
import { type Batch, BATCH_CHANGED, batchChanged, batchWrite, changed } from './batch';
import type { Turn } from './pace';
import { readQueue, type Row, rowKey, rowWrite, transferRequestOf } from './rows';

/**
 * Sends a batch's queue from where it stands, until it ends, must wait, or is changed by somebody else.
 * A row's transfer is stored in the transaction that moves the batch past it. So a crash, a duplicate
 * sender or a cancel can neither send a row twice nor lose one.
 */
export async function sendRows(service: Service, start: Batch, turn: Turn, deadline: number): Promise<void> {
  const { store, state } = service;
  const queue = await readQueue(state, start.id);
  let batch: Batch | undefined = start;
  while (batch?.status === 'sending' && store.clock.now() < deadline && (await turn.hold())) {
    if (!(await turn.awaitNextRow())) continue;
    const row: Row | undefined = await state.get<Row>(rowKey(batch.id, queue[batch.sent] ?? 0));
    // The queue may be that of a later retry, which the batch's version will show.
    batch = row && (await sendRow(service, batch, row, turn));
  }
}

/** Gives the batch as it then stands, or nothing if the sender must stop. */
async function sendRow(service: Service, batch: Batch, row: Row, turn: Turn): Promise<Batch | undefined> {
  const { store, state } = service;
  const sent = batch.sent + 1;
  const next = changed(batch, {
    sent,
    status: sent === batch.queued ? 'sent' : 'sending',
    waitingFor: undefined,
  });
  const passing = (change: Partial<Row>): Write[] => [
    batchWrite(state, next),
    rowWrite(state, batch.id, { ...row, ...change }),
  ];
  try {
    const terms = await affordableTerms(service, batch, row);
    const price = { send: terms.send, fee: terms.fee, receive: terms.receive };
    const { record } = await startTransfer(service, batch.tenant, terms, {
      writes: (id) => passing({ transferIds: [...row.transferIds, id], price, refusal: undefined }),
      refusals: { [BATCH_CHANGED]: batchChanged },
    });
    turn.started(record.id);
    return next;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { kind, code, message } = error;
    if (code === BATCH_CHANGED) return undefined;
    if (kind !== 'unavailable') {
      const outcome = await store.commit(() => passing({ refusal: { code, message } }));
      return outcome.kind === 'committed' ? next : undefined;
    }
    if (batch.waitingFor?.message !== message)
      await store.commit(() => [
        batchWrite(state, changed(batch, { waitingFor: { reason: code, message } })),
      ]);
    return undefined;
  }
}

/** Refuses as `unavailable` whatever time or a deposit may mend, so that the rest of the batch waits and is not spent. */
async function affordableTerms(service: Service, batch: Batch, row: Row): Promise<TransferTerms> {
  const [account, market] = await Promise.all([
    getAccount(service, batch.tenant, batch.accountId),
    readMarket(service),
  ]);
  const request = transferRequestOf(batch, row);
  const terms = termsOf(service, { account, market }, request, request.funding);
  const allowance = await allowanceOf(service, account);
  assertWithinTransferLimit(allowance, terms.send);
  const cost = `The next row costs ${describeMoney(terms.send)}`;
  if (minorOf(terms.send) > minorOf(account.balance))
    throw new Refusal(
      'unavailable',
      'insufficient_funds',
      `${cost}, more than the account holds. It goes on after a deposit.`,
    );
  if (allowance.remaining && minorOf(terms.send) > minorOf(allowance.remaining))
    throw new Refusal(
      'unavailable',
      LIMIT_EXCEEDED,
      `${cost}, more than the account's limits have left. It goes on when they allow.`,
    );
  return terms;
}
