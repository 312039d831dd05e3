import type { Batch, BatchRow, Page } from 'counterpost/client';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useList } from '../hooks/use-list';
import { LARGEST_PAGE, readBatch } from '../model/batches';
import { pluralize, shortened, labelOf, type Tone } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import { ListEnd, Loaded } from './states';
import { Amount } from './values';

export type RowStatus = BatchRow['status'];

/** In the order of the progress bar. */
export const ROW_TONES: Readonly<Record<RowStatus, Tone>> = {
  paid: 'good',
  refunded: 'back',
  refused: 'back',
  written_off: 'warn',
  needs_operator: 'bad',
  processing: 'busy',
  cancelled: 'quiet',
  skipped: 'quiet',
  queued: 'quiet',
  draft: 'quiet',
};

const BATCH_TONES: Readonly<Record<Batch['status'], Tone>> = {
  draft: 'quiet',
  sending: 'busy',
  sent: 'quiet',
  cancelling: 'busy',
  cancelled: 'back',
};

export function BatchStatus({ batch: { status, waitingFor } }: { batch: Batch }): VNode {
  return (
    <span class={`badge ${waitingFor ? 'warn' : BATCH_TONES[status]}`}>
      {waitingFor ? 'Waiting' : labelOf(status)}
    </span>
  );
}

interface BatchRowsProps {
  readonly batchId: string;
  readonly status?: RowStatus;
  /** The rows are read again whenever this changes. */
  readonly stateKey: string;
}

export function BatchRows({ batchId, status, stateKey }: BatchRowsProps): VNode {
  const { client } = useSession();
  const readPage = async (cursor?: string): Promise<Page<BatchRow & { id: string }>> => {
    const page = await client.batches.rows(batchId, { status, limit: LARGEST_PAGE, cursor });
    return { ...page, data: page.data.map((row) => ({ ...row, id: `${row.row}` })) };
  };
  const list = useList(`${batchId}/${status}`, (cursor) => readBatch(readPage, cursor, { wanted: 1 }));
  const shownState = useRef(stateKey);
  useEffect(() => {
    if (shownState.current !== stateKey) list.reload();
    shownState.current = stateKey;
  }, [stateKey]);
  return (
    <Loaded load={list}>
      {({ items }) => (
        <>
          <table class="rows">
            <thead>
              <tr>
                <th>Beneficiary</th>
                <th class="number">Amount</th>
                <th>Outcome</th>
                <th>Transfer</th>
                <th class="number">Line</th>
              </tr>
            </thead>
            <tbody>
              {items.map((row) => (
                <Row key={row.id} row={row} />
              ))}
            </tbody>
          </table>
          <ListEnd list={list} says={`${pluralize(items.length, 'row')} shown.`} more="Load more rows" />
        </>
      )}
    </Loaded>
  );
}

function Row({ row }: { row: BatchRow }): VNode {
  const { beneficiary, status, failure, transferId, earlierTransferIds } = row;
  return (
    <tr>
      <td class="lead">
        {transferId ? (
          <a class="row-link" href={link(`transfers/${transferId}`)}>
            {beneficiary.name}
          </a>
        ) : (
          beneficiary.name
        )}{' '}
        <small class="muted">{row.destination}</small>
      </td>
      <td class="number end">
        <Amount money={row.amount} />
      </td>
      <td>
        <span class={`badge ${ROW_TONES[status]}`}>{labelOf(status)}</span>{' '}
        {failure && <small>{failure.message}</small>}
      </td>
      <td class="wide-only muted">
        {transferId && <code>{shortened(transferId)}</code>}
        {earlierTransferIds.length > 0 && `, after ${pluralize(earlierTransferIds.length, 'refund')}`}
      </td>
      <td class="number muted end">
        <span class="narrow-only">Line </span>
        {row.line ?? row.row}
      </td>
    </tr>
  );
}
