import type { Batch, BatchProgress } from 'counterpost/client';
import type { VNode } from 'preact';
import { BatchStatus } from '../components/batch-rows';
import { Heading } from '../components/heading';
import { Empty, ListEnd, Loaded } from '../components/states';
import { Age } from '../components/values';
import { useList } from '../hooks/use-list';
import { useLoad } from '../hooks/use-load';
import { readPages } from '../model/pages';
import { pluralize, shortened } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';

const REFRESH_MS = 10_000;
const RECOUNT_MS = { perRow: 3, atRest: 600_000 };

export function BatchesPage(): VNode {
  const { client } = useSession();
  // A draft that was replaced or given up has paid nobody.
  const keep = ({ status, submittedAt }: Batch): boolean => status === 'draft' || submittedAt !== null;
  const list = useList(
    'all',
    (from) => readPages((cursor) => client.batches.list({ cursor }), from, { wanted: 1, keep }),
    REFRESH_MS,
  );
  return (
    <>
      <Heading title="Batches">
        <button onClick={list.reload}>Refresh</button>
      </Heading>
      <Loaded load={list}>
        {({ items }) => (
          <>
            {items.length > 0 ? (
              <BatchTable batches={items} />
            ) : (
              <Empty title="No batches yet">
                A tenant sends one with <code>counterpost batches send</code>.
              </Empty>
            )}
            <ListEnd list={list} says={items.length > 0 ? 'Newest first.' : ''} more="Load older batches" />
          </>
        )}
      </Loaded>
    </>
  );
}

function BatchTable({ batches }: { batches: readonly Batch[] }): VNode {
  return (
    <table class="rows">
      <thead>
        <tr>
          <th>Name</th>
          <th>Status</th>
          <th>From</th>
          <th class="number">Size</th>
          <th class="number">Age</th>
        </tr>
      </thead>
      <tbody>
        {batches.map((batch) => (
          <tr key={batch.id}>
            <td class="lead">
              <a class="row-link" href={link(`batches/${batch.id}`)}>
                {batch.name}
              </a>
            </td>
            <td class="end">
              {batch.status === 'sent' ? <CountedStatus batch={batch} /> : <BatchStatus batch={batch} />}
            </td>
            <td>
              {batch.tenant}, {shortened(batch.accountId)}
            </td>
            <td class="number wide-only">
              {pluralize(batch.rowCount, 'row')} in {batch.amountsIn}
            </td>
            <td class="number muted end">
              <Age since={batch.createdAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

let counting: Promise<unknown> = Promise.resolve();

/** Counting reads every row, so batches are counted one at a time, and seldom once their rows have ended. */
function CountedStatus({ batch }: { batch: Batch }): VNode {
  const { client } = useSession();
  const count = (): Promise<BatchProgress> => {
    const counted = counting.then(() => client.batches.get(batch.id));
    counting = counted.catch(() => undefined);
    return counted;
  };
  const { value } = useLoad(`${batch.id}/${batch.version}`, count, ({ counts, rowCount }) =>
    counts.processing > 0 ? REFRESH_MS + RECOUNT_MS.perRow * rowCount : RECOUNT_MS.atRest,
  );
  return <BatchStatus batch={value ?? batch} />;
}
