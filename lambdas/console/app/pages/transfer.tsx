import type { SandboxCounts, Transfer } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CaseActionDialog, type Choice } from '../components/case-action-dialog';
import { CasePanel } from '../components/case-panel';
import { Entries } from '../components/entries';
import { Heading } from '../components/heading';
import { JournalPairs } from '../components/journal-pairs';
import { MoneyTrail } from '../components/money-trail';
import { SagaMap } from '../components/saga-map';
import { SandboxControls } from '../components/sandbox-controls';
import { Loaded } from '../components/states';
import { CancelDialog, ReturnDialog } from '../components/transfer-dialogs';
import { Amount, type Fact, Facts, Status } from '../components/values';
import { useLoad } from '../hooks/use-load';
import { inWords } from '../model/amounts';
import type { Story } from '../model/effects';
import { entriesOf, netOf } from '../model/journals';
import { dateTime, timeOfDay } from '../model/time';
import { shortened, spoken } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import { type FullStory, readStory, refreshMsOf } from '../story';

export function TransferPage({ id }: { id: string }): VNode {
  const session = useSession();
  const load = useLoad(id, () => readStory(session, id), refreshMsOf);
  return (
    <>
      {!load.value && <Heading title="Transfer" />}
      <Loaded load={load}>{(story) => <TransferStory story={story} reload={load.reload} />}</Loaded>
    </>
  );
}

function TransferStory({ story, reload }: { story: FullStory; reload: () => void }): VNode {
  const { transfer, journals, openCase, partners } = story;
  const { id, status, beneficiary, send, receive, failure } = transfer;
  const mayAct = useSession().me.scopes.includes('cases');
  const [dialog, setDialog] = useState<VNode>();
  const close = (): void => {
    setDialog(undefined);
    reload();
  };
  const choose = (choice: Choice): void => setDialog(<CaseActionDialog choice={choice} onClose={close} />);

  return (
    <>
      <Heading
        title={`Transfer ${shortened(id)}`}
        shown={
          <>
            <span>
              {inWords(send)} to <bdi>{beneficiary.name}</bdi>
            </span>{' '}
            <Status status={status} />
          </>
        }
        below={
          failure
            ? `For the sender: “${failure.message}”`
            : `${inWords(receive)} for the beneficiary, after a fee of ${inWords(transfer.fee)}.`
        }
      >
        {mayAct && status === 'processing' && (
          <button onClick={() => setDialog(<CancelDialog story={story} onClose={close} />)}>
            Cancel transfer…
          </button>
        )}
        {mayAct && status === 'completed' && (
          <button onClick={() => setDialog(<ReturnDialog story={story} onClose={close} />)}>
            Record a return…
          </button>
        )}
      </Heading>
      {openCase?.status === 'open' && <CasePanel found={openCase} story={story} onChoose={choose} />}
      <SandboxControls story={story} onActed={reload} />
      <MoneyTrail story={story} />
      <section class="card" aria-label="Saga">
        <h2>Saga</h2>
        <SagaMap transfer={transfer} />
      </section>
      <JournalPairs journals={journals} />
      <div class="columns">
        <div>
          <Details transfer={transfer} />
          {partners && <PartnersBooks counts={partners} />}
        </div>
        <div>
          <NetEffect story={story} />
          <Timeline transfer={transfer} />
        </div>
      </div>
      {dialog}
    </>
  );
}

function Details({ transfer }: { transfer: Transfer }): VNode {
  const { id, accountId, beneficiary, reference, fee, rate, receive, partnerRefs, simulate } = transfer;
  const facts: Fact[] = [
    ['Transfer', <code>{id}</code>],
    ['Created', dateTime(transfer.createdAt)],
    ['Tenant', transfer.tenant],
    [
      "Sender's account",
      <a href={link('transfers', { q: accountId })}>
        <code>{accountId}</code>
      </a>,
    ],
    beneficiary.type === 'iban' ? ['IBAN', beneficiary.iban] : ['Phone', beneficiary.phone],
    ['Provider', beneficiary.type === 'mobile_money' && beneficiary.provider],
    ['Reference', reference && <bdi>{reference}</bdi>],
    ['Fee', <Amount money={fee} />],
    ['Rate', rate],
    ['Receives', <Amount money={receive} />],
    ...Object.entries(partnerRefs).map(([step, ref]): Fact => [
      `${spoken(step)} reference`,
      <code>{ref}</code>,
    ]),
    ['Scenario', simulate && <code>{simulate}</code>],
  ];
  return (
    <section class="card" aria-label="Details">
      <h2>Details</h2>
      <Facts facts={facts} />
    </section>
  );
}

function PartnersBooks({ counts }: { counts: SandboxCounts }): VNode {
  return (
    <section class="card" aria-label="The partners' own books">
      <h2>The sandbox partners' own books</h2>
      <Facts facts={Object.entries(counts).map(([name, count]) => [spoken(name), `${count}`])} />
    </section>
  );
}

function NetEffect({ story }: { story: Story }): VNode {
  const net = netOf(entriesOf(story.journals));
  return (
    <section class="card" aria-label="Net effect on the books">
      <h2>Net effect on the books</h2>
      {net.length > 0 ? <Entries entries={net} /> : <p class="muted">Every account is as it was.</p>}
    </section>
  );
}

function Timeline({ transfer: { timeline } }: { transfer: Transfer }): VNode {
  return (
    <section class="card" aria-label="Timeline">
      <h2>Timeline, in UTC</h2>
      {timeline.length === 0 && <p class="muted">It is accepted, and no step has run yet.</p>}
      <ol class="timeline">
        {timeline.map(({ at, step, event, detail }, index) => (
          <li>
            <time class="muted" dateTime={at}>
              {at.slice(0, 10) !== timeline[index - 1]?.at.slice(0, 10) && `${at.slice(0, 10)} `}
              {timeOfDay(at)}
            </time>
            <span>
              <b>{spoken(step)}</b> {spoken(event).toLowerCase()}{' '}
              {detail && <code class="muted">{detail}</code>}
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}
