import type { CallOptions } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useTask } from '../hooks/use-task';
import { type DecisionProps, NoteField, useSend } from './decision-dialog';
import { Dialog } from './dialog';
import { Failure } from './states';

interface Props extends Omit<DecisionProps, 'preview' | 'stateKey' | 'inputKey' | 'onConfirm'> {
  readonly onConfirm: (note: string, options: CallOptions) => Promise<unknown>;
}

/** Asks for the reason of an action that posts no journal, and so has nothing to preview. */
export function NoteDialog({ onConfirm, confirm, children, ...props }: Props): VNode {
  const [note, setNote] = useState('');
  const send = useSend({ ...props, onConfirm: (options) => onConfirm(note, options) });
  const task = useTask();
  const submit = (event: Event): void => {
    event.preventDefault();
    task.run(send);
  };
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form onSubmit={submit}>
        {children}
        <NoteField note={note} onNote={setNote} />
        <Failure message={task.error} />
        <footer>
          <button type="button" onClick={props.onClose}>
            Back
          </button>
          <button class="primary" aria-busy={task.isBusy}>
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
