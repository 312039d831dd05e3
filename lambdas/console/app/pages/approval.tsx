import type { Approval, Money } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { personOf } from '../../../controls/person';
import { NoteField } from '../components/decision-dialog';
import { Entries } from '../components/entries';
import { Heading } from '../components/heading';
import { ObjectLink } from '../components/object-link';
import { Failure, Loaded } from '../components/states';
import { Amount, type Fact, Facts } from '../components/values';
import { useLoad } from '../hooks/use-load';
import { useTask } from '../hooks/use-task';
import { APPROVAL_TONES } from '../model/controls';
import { dateTime } from '../model/time';
import { shortened, labelOf } from '../model/words';
import { lastLinkTo } from '../route';
import { useSession } from '../session';

const REFRESH_MS = 10_000;

export function ApprovalPage({ id }: { id: string }): VNode {
  const { client } = useSession();
  const load = useLoad(
    id,
    () => client.approvals.get(id),
    ({ status }) => (status === 'pending' ? REFRESH_MS : undefined),
  );
  const shown = load.value && (
    <>
      <span>{labelOf(load.value.action)}</span>{' '}
      <span class={`badge ${APPROVAL_TONES[load.value.status]}`}>{labelOf(load.value.status)}</span>
    </>
  );
  return (
    <>
      <Heading
        title={`Approval ${shortened(id)}`}
        shown={shown}
        back={<a href={lastLinkTo('approvals')}>Back to the queue</a>}
      />
      <Loaded load={load}>
        {(approval) => (
          <>
            <Effect approval={approval} />
            <div class="columns">
              <section class="card" aria-label="Request">
                <h2>Request</h2>
                <Facts facts={factsOf(approval)} />
              </section>
              <section class="card" aria-label="Decision">
                <h2>Decision</h2>
                <Decision key={id} approval={approval} onDecided={load.reload} />
              </section>
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function Effect({ approval: { summary, risk, journals } }: { approval: Approval }): VNode {
  return (
    <section class="card spaced" aria-label="Effect">
      <h2>What approval does</h2>
      <p>{summary}</p>
      {risk && <p class="notice warn">{risk}</p>}
      {journals.map(({ id, kind, description, entries }) => (
        <section key={id} class="effect" aria-label={`Journal ${kind}`}>
          <h3>
            {labelOf(kind)}{' '}
            <small class="muted">
              <bdi>{description}</bdi>
            </small>
          </h3>
          <Entries entries={entries} />
        </section>
      ))}
      <p class="muted">
        {journals.length > 0
          ? 'These journals were worked out when it was asked.'
          : 'It posts no journal itself.'}
      </p>
    </section>
  );
}

function factsOf({ id, askedBy, createdAt, expiresAt, status, request }: Approval): Fact[] {
  const sent = Object.entries((request.body ?? {}) as Record<string, unknown>).filter(
    ([name]) => name !== 'entries',
  );
  return [
    ['Approval', <code>{id}</code>],
    ['Asked', `by ${askedBy}, ${dateTime(createdAt)}`],
    ['Expires', status === 'pending' && dateTime(expiresAt)],
    ['About', request.params.id && <ObjectLink id={request.params.id} />],
    ...sent.map(([name, value]): Fact => [
      labelOf(name),
      name === 'amount' ? (
        <Amount money={value as Money} />
      ) : (
        <bdi>{typeof value === 'string' ? value : JSON.stringify(value)}</bdi>
      ),
    ]),
  ];
}

function Decision({ approval, onDecided }: { approval: Approval; onDecided: () => void }): VNode {
  const { client, me } = useSession();
  const [note, setNote] = useState('');
  const task = useTask();
  const { id, status, askedBy, decidedBy, decidedAt } = approval;
  if (decidedAt) {
    return (
      <div class="act">
        <p>
          <b>{labelOf(status)}</b> by {decidedBy} <span class="muted">· {dateTime(decidedAt)}</span>
        </p>
        <blockquote dir="auto">{approval.note}</blockquote>
      </div>
    );
  }
  if (status === 'expired') return <p class="muted">Nobody decided it in time. Nothing was done.</p>;
  if (personOf(me.name) === personOf(askedBy))
    return <p class="muted">You asked for this, so another person must decide it.</p>;
  if (!me.scopes.includes('approve'))
    return <p class="muted">Deciding needs a key with the scope approve.</p>;

  const decide = (event: SubmitEvent): void => {
    event.preventDefault();
    const verb = (event.submitter as HTMLButtonElement | null)?.value === 'approve' ? 'approve' : 'reject';
    // After a failure too: the reply may have been lost, or another person was quicker.
    task.run(async () => void (await client.approvals[verb](id, { note }).finally(onDecided)));
  };
  return (
    <form class="spaced" onSubmit={decide}>
      <NoteField note={note} onNote={setNote} />
      <Failure message={task.error} />
      <div class="buttons">
        <button value="reject" aria-busy={task.isBusy}>
          Reject
        </button>
        <button value="approve" class={approval.risk ? 'danger' : 'primary'} aria-busy={task.isBusy}>
          Approve
        </button>
      </div>
    </form>
  );
}
