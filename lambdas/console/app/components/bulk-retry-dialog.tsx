import type { Case } from 'counterpost/client';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { useTask } from '../hooks/use-task';
import { retryCases } from '../model/bulk-retry';
import { effectOfBulkRetry } from '../model/effects';
import { counted, shortened } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import { EffectStatement, NoteField } from './decision-dialog';
import { Dialog } from './dialog';

/** By case: why its retry failed, or `undefined` if it was accepted. */
type Results = ReadonlyMap<string, string | undefined>;

export function BulkRetryDialog({ cases, onClose }: { cases: readonly Case[]; onClose: () => void }): VNode {
  const { client } = useSession();
  const [runId] = useState(() => crypto.randomUUID());
  const [note, setNote] = useState('');
  const [results, setResults] = useState<Results>();
  const isStopped = useRef(false);
  const task = useTask();
  const stop = (): void => {
    isStopped.current = true;
  };
  useEffect(() => stop, []);

  const left = cases.filter(({ id }) => !results?.has(id) || results.get(id));
  const submit = (event: Event): void => {
    event.preventDefault();
    task.run(() => {
      isStopped.current = false;
      setResults((last) => new Map([...(last ?? [])].filter(([, failure]) => !failure)));
      const onResult = (id: string, failure?: string): void =>
        setResults((last) => new Map(last).set(id, failure));
      return retryCases(client, { cases: left, note, runId, onResult, isStopped: () => isStopped.current });
    });
  };

  return (
    <Dialog title={`Retry ${counted(cases.length, 'case')}`} onClose={onClose}>
      <form onSubmit={submit}>
        {results ? (
          <Progress total={cases.length} results={results} />
        ) : (
          <EffectStatement effect={effectOfBulkRetry(cases)} />
        )}
        {!task.isBusy && left.length > 0 && <NoteField note={note} onNote={setNote} />}
        <footer>
          <button type="button" onClick={task.isBusy ? stop : onClose}>
            {task.isBusy ? 'Stop' : results ? 'Close' : 'Back'}
          </button>
          {left.length > 0 && (
            <button class="primary" aria-busy={task.isBusy}>
              Retry {counted(left.length, 'case')}
            </button>
          )}
        </footer>
      </form>
    </Dialog>
  );
}

function Progress({ total, results }: { total: number; results: Results }): VNode {
  const failures = [...results].filter(([, failure]) => failure);
  return (
    <>
      <progress max={total} value={results.size} aria-label="Cases tried" />
      <p role="status">
        {results.size - failures.length} of {total} retried
        {failures.length > 0 && `, ${failures.length} failed`}.
      </p>
      {failures.length > 0 && (
        <ul class="failures">
          {failures.map(([id, failure]) => (
            <li key={id}>
              <a href={link(`cases/${id}`)}>{shortened(id)}</a> {failure}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
