import type { CallOptions } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useTask } from '../hooks/use-task';
import type { Effect } from '../model/effects';
import { Dialog } from './dialog';
import { Entries } from './entries';
import { Failure } from './states';

export interface DecisionProps {
  readonly title: string;
  readonly effect: Effect;
  readonly confirm: string;
  /** Every attempt from one dialog has the same key, so sending again after a lost reply acts once. */
  readonly onConfirm: (options: CallOptions) => Promise<unknown>;
  readonly onClose: () => void;
  /** Fields. */
  readonly children?: ComponentChildren;
}

/** States what an action does to the books, and then asks. */
export function DecisionDialog({
  title,
  effect,
  confirm,
  onConfirm,
  onClose,
  children,
}: DecisionProps): VNode {
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const task = useTask();
  const submit = (event: Event): void => {
    event.preventDefault();
    task.run(() => onConfirm({ idempotencyKey }).then(onClose));
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <EffectStatement effect={effect} />
        {children}
        <Failure message={task.error} />
        <footer>
          <button type="button" onClick={onClose}>
            Back
          </button>
          <button class={effect.risk ? 'danger' : 'primary'} aria-busy={task.isBusy}>
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

export function EffectStatement({ effect: { summary, entries, later, risk } }: { effect: Effect }): VNode {
  return (
    <>
      <p>{summary}</p>
      <section class="effect" aria-label="Effect on the books">
        <h3>Effect on the books</h3>
        {entries.length > 0 ? <Entries entries={entries} /> : <p>{later ?? 'No journal is posted.'}</p>}
      </section>
      {risk && <p class="notice warn">{risk}</p>}
    </>
  );
}

export function NoteField({ note, onNote }: { note: string; onNote: (note: string) => void }): VNode {
  return (
    <label>
      Note
      <textarea
        required
        autofocus
        rows={3}
        maxLength={2000}
        placeholder="Your evidence: who said what, and its reference. It stays in the case's history."
        value={note}
        onInput={({ currentTarget }) => onNote(currentTarget.value)}
      />
    </label>
  );
}
