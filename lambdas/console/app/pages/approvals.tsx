import type { Approval, ApprovalFilters } from 'counterpost/client';
import type { VNode } from 'preact';
import { Chips } from '../components/chips';
import { Heading } from '../components/heading';
import { Empty, ListEnd, Loaded } from '../components/states';
import { Age, Amount } from '../components/values';
import { useList } from '../hooks/use-list';
import { APPROVAL_TONES } from '../model/controls';
import { readPages } from '../model/pages';
import { pluralize, labelOf } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';

const REFRESH_MS = 10_000;
const STATUSES = Object.keys(APPROVAL_TONES) as NonNullable<ApprovalFilters['status']>[];

export function ApprovalsPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const status = STATUSES.find((each) => each === query.get('status')) ?? 'pending';
  const list = useList<Approval>(
    status,
    (from) => readPages((cursor) => client.approvals.list({ status, cursor }), from, { wanted: 50 }),
    REFRESH_MS,
  );
  const chips = STATUSES.map((each) => ({
    label: labelOf(each),
    href: link('approvals', { status: each === 'pending' ? undefined : each }),
    isCurrent: each === status,
  }));
  return (
    <>
      <Heading title="Approvals">
        <button onClick={list.reload}>Refresh</button>
      </Heading>
      <div class="filters">
        <Chips label="Status" chips={chips} />
      </div>
      <Loaded load={list}>
        {({ items }) => (
          <>
            {items.length > 0 ? (
              <ApprovalRows approvals={items} />
            ) : (
              <Empty title={`Nothing is ${status}`}>
                A request that needs a second person waits here for a day.
              </Empty>
            )}
            <ListEnd
              list={list}
              says={items.length > 0 ? `${pluralize(items.length, 'request')}, newest first.` : ''}
              more="Load older requests"
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function ApprovalRows({ approvals }: { approvals: readonly Approval[] }): VNode {
  return (
    <table class="rows">
      <thead>
        <tr>
          <th>Request</th>
          <th class="number">Amount</th>
          <th>Asked by</th>
          <th class="number">Age</th>
        </tr>
      </thead>
      <tbody>
        {approvals.map(({ id, action, summary, amount, similar, journals, askedBy, createdAt }) => (
          <tr key={id}>
            <td class="lead whole">
              <a class="row-link" href={link(`approvals/${id}`)}>
                {labelOf(action)}
              </a>
              {similar.length > 0 && (
                <>
                  {' '}
                  <span class="badge warn">Possible repeat</span>
                </>
              )}
              <small>{summary}</small>
              {journals[0]?.kind === 'manual' && <small dir="auto">{journals[0].description}</small>}
            </td>
            <td class="number">{amount && <Amount money={amount} />}</td>
            <td>{askedBy}</td>
            <td class="number muted end">
              <Age since={createdAt} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
