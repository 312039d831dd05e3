import type { Transfer, TransferStatus } from 'counterpost/client';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Chips } from '../components/chips';
import { Heading } from '../components/heading';
import { Empty, ListEnd, Loaded } from '../components/states';
import { Age, Amount, Status } from '../components/values';
import { useList } from '../hooks/use-list';
import type { Batch } from '../model/batches';
import { findTransfers, pageNamedBy } from '../model/search';
import { counted, shortened, spoken, STATUSES } from '../model/words';
import { go, link } from '../route';
import { useSession } from '../session';

const REFRESH_MS = 10_000;

export function TransfersPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const status = (query.get('status') || undefined) as TransferStatus | undefined;
  const text = query.get('q') ?? '';
  const list = useList(
    `${status}/${text}`,
    (cursor) => findTransfers(client, { status, text }, cursor),
    // A search may read a thousand transfers, which is too much to repeat unasked.
    text ? undefined : REFRESH_MS,
  );
  const chips = [[undefined, { label: 'All' }] as const, ...Object.entries(STATUSES)].map(
    ([each, { label }]) => ({
      label,
      href: link('transfers', { status: each, q: text }),
      isCurrent: each === status,
    }),
  );

  return (
    <>
      <Heading title="Transfers">
        <button onClick={list.reload}>Refresh</button>
      </Heading>
      <SearchForm text={text} status={status} />
      <Chips label="Status" chips={chips} />
      <Loaded load={list}>
        {(batch) => (
          <>
            {batch.items.length > 0 ? (
              <TransferRows transfers={batch.items} />
            ) : (
              <NoTransfers isFiltered={Boolean(status || text)} />
            )}
            <ListEnd
              list={list}
              says={extentOf(batch, text)}
              more={text ? 'Search older transfers' : 'Show older'}
            />
          </>
        )}
      </Loaded>
    </>
  );
}

function SearchForm({ text, status }: { text: string; status?: string }): VNode {
  const [typed, setTyped] = useState(text);
  useLayoutEffect(() => setTyped(text), [text]);
  const submit = (event: Event): void => {
    event.preventDefault();
    const page = pageNamedBy(typed.trim());
    if (page) go(page);
    else go('transfers', { status, q: typed.trim() });
    // The row keys do nothing while the field has the focus.
    document.querySelector('h1')?.focus();
  };
  return (
    <form class="search" role="search" onSubmit={submit}>
      <input
        type="search"
        aria-label="Search transfers"
        placeholder="Name, phone, IBAN, reference, amount or any id"
        maxLength={256}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button>Search</button>
    </form>
  );
}

function extentOf({ items, read, cursor }: Batch<Transfer>, text: string): string {
  const shown = counted(items.length, 'transfer');
  if (text && cursor) return `${shown} found. The newest ${read.toLocaleString('en-US')} were searched.`;
  return items.length > 0 ? `${shown}, newest first.` : '';
}

function NoTransfers({ isFiltered }: { isFiltered: boolean }): VNode {
  const isSandbox = useSession().me.mode === 'sandbox';
  if (isFiltered) {
    return (
      <Empty title="No transfer matches">
        <a href={link('transfers')}>Show all transfers</a>
      </Empty>
    );
  }
  return (
    <Empty title="No transfers yet">
      {isSandbox ? (
        <a href={link('sandbox')}>Send one from the sandbox</a>
      ) : (
        'They appear here as clients send them.'
      )}
    </Empty>
  );
}

function TransferRows({ transfers }: { transfers: readonly Transfer[] }): VNode {
  return (
    <table class="rows transfers">
      <thead>
        <tr>
          <th>Beneficiary</th>
          <th>Status</th>
          <th class="number">Sends</th>
          <th class="number">Receives</th>
          <th>Transfer</th>
          <th class="number">Age</th>
        </tr>
      </thead>
      <tbody>
        {transfers.map(
          ({ id, beneficiary, reference, status, failure, caseId, send, receive, tenant, createdAt }) => (
            <tr key={id}>
              <td class="lead">
                <a class="row-link" href={link(`transfers/${id}`)}>
                  <bdi>{beneficiary.name}</bdi>
                </a>
                <small>
                  <bdi>{reference}</bdi>
                </small>
              </td>
              <td class="end">
                <Status status={status} />
                <small>{caseId ? 'Has an open case' : failure && spoken(failure.code)}</small>
              </td>
              <td class="number">
                <Amount money={send} />
              </td>
              <td class="number end">
                <Amount money={receive} />
              </td>
              <td class="wide-only">
                <code>{shortened(id)}</code>
                <small>{tenant}</small>
              </td>
              <td class="number muted wide-only">
                <Age since={createdAt} />
              </td>
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}
