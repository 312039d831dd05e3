import type { AuditEntry } from 'counterpost/client';
import type { VNode } from 'preact';
import { detailsInWords } from '../../../controls/audit-words';
import { Heading } from '../components/heading';
import { ObjectLink, WithObjectLinks } from '../components/object-link';
import { Empty, ListEnd, Loaded } from '../components/states';
import { useList } from '../hooks/use-list';
import { readPages } from '../model/pages';
import { dateTime } from '../model/time';
import { labelOf } from '../model/words';
import { go } from '../route';
import { useSession } from '../session';

const FILTERS = [
  ['actor', 'Person', {}],
  ['object', 'Id', {}],
  ['from', 'From (UTC)', { type: 'date' }],
  ['to', 'To (UTC)', { type: 'date' }],
] as const;

export function AuditLogPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const filters = Object.fromEntries(FILTERS.map(([name]) => [name, query.get(name) || undefined]));
  const list = useList<AuditEntry>(query.toString(), (from) =>
    readPages((cursor) => client.auditLog.list({ ...filters, cursor }), from, { wanted: 50 }),
  );
  const filter = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement);
    go('audit-log', Object.fromEntries(FILTERS.map(([name]) => [name, (typed.get(name) as string).trim()])));
  };
  return (
    <>
      <Heading title="Audit log" below="What operators have changed, newest first.">
        <button onClick={list.reload}>Refresh</button>
      </Heading>
      <form key={query.toString()} class="filters query" onSubmit={filter}>
        {FILTERS.map(([name, label, attributes]) => (
          <label key={name}>
            {label}
            <input name={name} {...attributes} defaultValue={filters[name]} />
          </label>
        ))}
        <button>Filter</button>
      </form>
      <Loaded load={list}>
        {({ items }) => (
          <>
            {items.length > 0 ? (
              <AuditRows entries={items} />
            ) : (
              <Empty title="No entries">Each change by an operator is listed here.</Empty>
            )}
            <ListEnd list={list} says="" more="Load older entries" />
          </>
        )}
      </Loaded>
    </>
  );
}

function AuditRows({ entries }: { entries: readonly AuditEntry[] }): VNode {
  return (
    <table class="rows audit">
      <thead>
        <tr>
          <th>Action</th>
          <th>Object</th>
          <th>By</th>
          <th class="number">When</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(
          ({ id, at, actor, keyId, action, outcome, object, resultId, summary, note, details }) => (
            <tr key={id}>
              <td class="lead">
                {labelOf(action)} {outcome !== 'done' && <span class="badge warn">Asked for approval</span>}
                {summary && (
                  <small>
                    <WithObjectLinks text={summary} />
                  </small>
                )}
                {note && <small dir="auto">{note}</small>}
                {detailsInWords(details).map((phrase) => (
                  <small key={phrase}>{phrase}</small>
                ))}
              </td>
              <td>
                <ObjectLink id={object} />
                {resultId && resultId !== object && (
                  <small>
                    <ObjectLink id={resultId} />
                  </small>
                )}
              </td>
              <td title={keyId}>{actor}</td>
              <td class="number muted end">{dateTime(at)}</td>
            </tr>
          ),
        )}
      </tbody>
    </table>
  );
}
