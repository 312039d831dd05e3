import type { Blocker, Counterpost, Month, MonthDetail, Seal } from 'counterpost/client';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { addDays, periodOfMonth } from '../../../../time/dates';
import { ApprovalsOf } from '../../components/approvals-of';
import { CloseMonthDialog, DownloadPack } from '../../components/month-actions';
import { WithObjectLinks } from '../../components/object-link';
import { Loaded } from '../../components/states';
import { useLoad } from '../../hooks/use-load';
import { today } from '../../model/days';
import { dateTime } from '../../model/time';
import { link } from '../../route';
import { useSession } from '../../session';

/** Seals are listed oldest first, so the latest is looked for in the last week before the last year. */
const DAYS_SEARCHED = [7, 366];

export function MonthsView({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const seal = useLoad('seal', () => lastSeal(client));
  const months = useLoad('months', () => client.months.list().all());
  return (
    <>
      <Loaded load={seal}>{(last) => <Sealed last={last} />}</Loaded>
      <Loaded load={months}>{(all) => <Months months={all} asked={query.get('month')} />}</Loaded>
    </>
  );
}

async function lastSeal(client: Counterpost): Promise<Seal | null> {
  for (const days of DAYS_SEARCHED) {
    const last = (await client.ledger.seals({ from: addDays(today(), -days) }).all()).at(-1);
    if (last) return last;
  }
  return null;
}

function Sealed({ last }: { last: Seal | null }): VNode {
  if (!last)
    return (
      <p class="notice warn">
        No day of the last year is sealed. A day is sealed an hour or so after it ends.
      </p>
    );
  // Yesterday is not due in a day's first hours.
  const isBehind = last.day < addDays(today(), -2);
  return (
    <p class={`notice ${isBehind ? 'warn' : 'good'}`}>
      <span>
        The days are sealed through {last.day}.{isBehind && ' Later ones should be sealed by now.'}
      </span>
      <code title="The last seal's hash, which vouches for every day up to it">{last.hash}</code>
    </p>
  );
}

function Months({ months, asked }: { months: readonly Month[]; asked: string | null }): VNode {
  // The oldest open month is the next to close.
  const chosen = asked || ((months.findLast(({ status }) => status === 'open') ?? months[0])?.month ?? '');
  const { client } = useSession();
  const load = useLoad(chosen, () => client.months.get(chosen));
  // The list was read before the month, and a month never reopens. So the list follows each close that is seen later.
  const lockedThrough = useRef('');
  const seen = load.value?.close?.month ?? '';
  if (seen > lockedThrough.current) lockedThrough.current = seen;
  return (
    <div class="months">
      <nav class="card" aria-label="Months">
        {months.map(({ month, status }) => (
          <a
            key={month}
            href={link('books', { view: 'months', month })}
            aria-current={month === chosen || undefined}
          >
            {month} <MonthStatus status={month <= lockedThrough.current ? 'closed' : status} />
          </a>
        ))}
      </nav>
      <div>
        <Loaded load={load}>
          {(detail) => <MonthCard key={chosen} detail={detail} onCheck={load.reload} />}
        </Loaded>
        <ApprovalsOf object={chosen} onApproved={load.reload} />
      </div>
    </div>
  );
}

function MonthStatus({ status }: Pick<Month, 'status'>): VNode {
  return status === 'closed' ? <span class="badge good">Closed</span> : <span class="badge quiet">Open</span>;
}

function MonthCard({ detail, onCheck }: { detail: MonthDetail; onCheck: () => void }): VNode {
  const { month, status, close, blockers, remarks } = detail;
  const period = periodOfMonth(month);
  const [isClosing, setIsClosing] = useState(false);
  const mayClose =
    useSession().me.scopes.includes('ledger') && blockers.every(({ isAcceptable }) => isAcceptable);
  return (
    <section class="card spaced" aria-label={month}>
      <h2>
        {month} <MonthStatus status={status} />
      </h2>
      {close ? (
        <div class="act">
          <p>
            Closed by {close.closedBy}
            {close.approvedBy && `, with ${close.approvedBy}'s approval`}, {dateTime(close.closedAt)}.
          </p>
          {close.note && <blockquote dir="auto">{close.note}</blockquote>}
        </div>
      ) : (
        <p>{blockers.length > 0 ? 'These stand' : 'Nothing stands'} in the way of its close.</p>
      )}
      {blockers.map((blocker) => (
        <BlockerNotice key={blocker.id} blocker={blocker} />
      ))}
      {close?.accepted.map(({ id, message }) => (
        <p key={id} class="notice warn">
          Closed in spite of this: {message}
        </p>
      ))}
      {remarks.map((remark) => (
        <p class="muted">{remark}</p>
      ))}
      <div class="list-end">
        <p class="month-links">
          <a href={link('books', { view: 'balances', asOf: period.to })}>Closing balances</a>
          <a href={link('books', { view: 'safeguarding', asOf: period.to })}>Safeguarding</a>
          <a href={link('books', { view: 'profit', ...period })}>Profit</a>
          <a href={link('books', { view: 'journals', ...period })}>Journals</a>
        </p>
        {close ? <DownloadPack month={month} /> : <button onClick={onCheck}>Check again</button>}
        {!close && mayClose && (
          <button class="primary" onClick={() => setIsClosing(true)}>
            Close the month
          </button>
        )}
      </div>
      {isClosing && !close && (
        <CloseMonthDialog detail={detail} onActed={onCheck} onClose={() => setIsClosing(false)} />
      )}
    </section>
  );
}

function BlockerNotice({ blocker: { message, remedy, isAcceptable } }: { blocker: Blocker }): VNode {
  return (
    <p class={`notice ${isAcceptable ? 'warn' : 'bad'}`}>
      <span>
        <b>
          <WithObjectLinks text={message} />
        </b>{' '}
        <WithObjectLinks text={remedy} />
        {isAcceptable && ' A close may also accept it, with a note.'}
      </span>
    </p>
  );
}
