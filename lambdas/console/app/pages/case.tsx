import type { Case, Money } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CaseActionDialog, type Choice } from '../components/case-action-dialog';
import { CasePanel } from '../components/case-panel';
import { Heading } from '../components/heading';
import { MoneyTrail } from '../components/money-trail';
import { SagaMap } from '../components/saga-map';
import { SandboxControls } from '../components/sandbox-controls';
import { Loaded } from '../components/states';
import { Amount, type Fact, Facts, Status } from '../components/values';
import { useLoad } from '../hooks/use-load';
import { inWords } from '../model/amounts';
import { dateTime } from '../model/time';
import { shortened, spoken } from '../model/words';
import { link } from '../route';
import { type Session, useSession } from '../session';
import { type FullStory, readStory, refreshMsOf } from '../story';

interface CaseFile {
  readonly found: Case;
  readonly story?: FullStory;
}

export function CasePage({ id }: { id: string }): VNode {
  const session = useSession();
  const load = useLoad(
    id,
    () => readCaseFile(session, id),
    ({ story }) => story && refreshMsOf(story),
  );
  const [choice, setChoice] = useState<Choice>();
  const close = (): void => {
    setChoice(undefined);
    load.reload();
  };
  const isOpen = load.value?.found.status === 'open';
  const badge = load.value && (
    <span class={`badge ${isOpen ? 'bad' : 'quiet'}`}>{isOpen ? 'Open' : 'Closed'}</span>
  );

  return (
    <>
      <Heading
        title={`Case ${shortened(id)}`}
        shown={
          <>
            <span>Case {shortened(id).replace('case_', '')}</span> {badge}
          </>
        }
        below={<a href={link('cases')}>Back to the queue</a>}
      />
      <Loaded load={load}>
        {({ found, story }) => (
          <>
            {isOpen && <CasePanel found={found} story={story} onChoose={setChoice} />}
            {story && <SandboxControls story={story} onActed={load.reload} />}
            {story && <ItsTransfer story={story} caseId={id} />}
            <div class="columns">
              <section class="card" aria-label="Details">
                <h2>Details</h2>
                <Facts facts={factsOf(found)} />
              </section>
              <History found={found} />
            </div>
          </>
        )}
      </Loaded>
      {choice && <CaseActionDialog choice={choice} onClose={close} />}
    </>
  );
}

async function readCaseFile(session: Session, id: string): Promise<CaseFile> {
  const found = await session.client.cases.get(id);
  return { found, story: found.transferId ? await readStory(session, found.transferId) : undefined };
}

function ItsTransfer({ story, caseId }: { story: FullStory; caseId: string }): VNode {
  const { transfer, openCase } = story;
  return (
    <>
      {openCase && openCase.id !== caseId && (
        <p class="notice warn">
          <span>The transfer has another case open: {spoken(openCase.reason).toLowerCase()}.</span>
          <a href={link(`cases/${openCase.id}`)}>Open it</a>
        </p>
      )}
      <MoneyTrail story={story} />
      <section class="card" aria-label="Saga">
        <h2>
          <a href={link(`transfers/${transfer.id}`)}>
            {inWords(transfer.send)} to <bdi>{transfer.beneficiary.name}</bdi>
          </a>{' '}
          <Status status={transfer.status} />
        </h2>
        <SagaMap transfer={transfer} />
      </section>
    </>
  );
}

function factsOf(found: Case): Fact[] {
  const { remedy, ...details } = found.details;
  return [
    ['Case', <code>{found.id}</code>],
    ['Reason', spoken(found.reason)],
    ['Cause', found.cause && <code>{found.cause}</code>],
    ['Opened', dateTime(found.openedAt)],
    ['Partner', found.partner],
    ['Amount', found.amount && <Amount money={found.amount} />],
    ['Undone by then', found.completed.map(spoken).join(', ')],
    ['Failed', found.failed && spoken(found.failed)],
    ['Left to undo', found.remaining.map(spoken).join(', ')],
    ...Object.entries(details).map(([name, value]): Fact => [spoken(name), shownDetail(value)]),
  ];
}

function shownDetail(value: unknown): VNode | undefined {
  if (value === null) return undefined;
  const { amount, currency } = value as Partial<Money>;
  if (amount && currency) return <Amount money={{ amount, currency }} />;
  return <bdi>{typeof value === 'string' ? value : JSON.stringify(value)}</bdi>;
}

function History({ found: { history } }: { found: Case }): VNode {
  return (
    <section class="card" aria-label="History">
      <h2>History</h2>
      {history.length === 0 && <p class="muted">Nobody has acted on it yet.</p>}
      {history.map(({ at, action, actor, note }) => (
        <div class="act">
          <p>
            <b>{spoken(action)}</b> by {actor} <span class="muted">· {dateTime(at)}</span>
          </p>
          <blockquote dir="auto">{note}</blockquote>
        </div>
      ))}
    </section>
  );
}
