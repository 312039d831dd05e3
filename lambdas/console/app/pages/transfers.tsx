import type { Transfer, TransferStatus } from 'counterpost/client';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Chips } from '../components/chips';
import { Heading } from '../components/heading';
import { Empty, ListEnd, Loaded, RowBoundary } from '../components/states';
import { Age, Amount, Status } from '../components/values';
import { useList } from '../hooks/use-list';
import type { Pages } from '../model/pages';
import { findTransfers, pageNamedBy } from '../model/search';
import { dateTime } from '../model/time';
import { pluralize, shortened, labelOf, STATUSES } from '../model/words';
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
      <SearchForm text={text} status={status} onRepeat={list.reload} />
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

function SearchForm({
  text,
  status,
  onRepeat,
}: {
  text: string;
  status?: string;
  onRepeat: () => void;
}): VNode {
  const [typed, setTyped] = useState(text);
  useLayoutEffect(() => setTyped(text), [text]);
  const submit = (event: Event): void => {
    event.preventDefault();
    const page = pageNamedBy(typed.trim());
    if (page) go(page);
    else if (typed.trim() === text) onRepeat();
    else go('transfers', { status, q: typed.trim() });
    // The row keys do nothing while the field has the focus.
    document.querySelector('h1')?.focus();
  };
  return (
    <form class="search" role="search" onSubmit={submit}>
      <input
        type="search"
        aria-label="Search transfers"
        placeholder="Name, phone, IBAN, reference, amount or id"
        maxLength={256}
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <button>Search</button>
    </form>
  );
}

function extentOf({ items, read, cursor }: Pages<Transfer>, text: string): string {
  const shown = pluralize(items.length, 'transfer');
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
        {transfers.map((transfer) => (
          <RowBoundary key={transfer.id} name={transfer.id} href={link(`transfers/${transfer.id}`)}>
            <TransferRow transfer={transfer} />
          </RowBoundary>
        ))}
      </tbody>
    </table>
  );
}

function TransferRow({ transfer }: { transfer: Transfer }): VNode {
  const { id, sender, beneficiary, reference, status, send, receive, tenant, createdAt } = transfer;
  return (
    <tr>
      <td class="lead">
        <a class="row-link" href={link(`transfers/${id}`)}>
          <bdi>{beneficiary.name}</bdi>
        </a>
        <small>
          From <bdi>{sender.name}</bdi>
          {reference && ' · '}
          <bdi>{reference}</bdi>
        </small>
      </td>
      <td class="end">
        <Status status={status} />
        <small>{remarkOn(transfer)}</small>
      </td>
      <td class="number">
        <Amount money={send} />
      </td>
      <td class="number end">
        <Amount money={receive} />
      </td>
      <td>
        <code>{shortened(id)}</code>
        <small class="wide-only">{tenant}</small>
      </td>
      <td class="number muted end">
        <span class="wide-only">
          <Age since={createdAt} />
        </span>
        <small class="narrow-only">{dateTime(createdAt)}</small>
      </td>
    </tr>
  );
}

function remarkOn({ caseId, failure, waitingFor }: Transfer): string | null {
  if (caseId) return 'Has an open case';
  if (waitingFor) return `Waiting: ${labelOf(waitingFor.reason).toLowerCase()}`;
  return failure && labelOf(failure.code);
}
