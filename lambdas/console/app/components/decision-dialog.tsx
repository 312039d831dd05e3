import type { CallOptions, DryRun } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { isAwaitingApproval, isKeyReused, isTemporary, isUnanswered, messageOf } from '../errors';
import { useDebounced } from '../hooks/use-debounced';
import { useIsMounted } from '../hooks/use-is-mounted';
import { useLoad } from '../hooks/use-load';
import { useTask } from '../hooks/use-task';
import { Dialog } from './dialog';
import { DryRunStatement } from './dry-run';
import { useAnnounce } from './outcomes';
import { Failure, Loading } from './states';

export interface DecisionProps {
  readonly title: string;
  /** Names what is decided, for an outcome that is shown on another page. */
  readonly subject: string;
  readonly confirm: string;
  readonly preview: () => Promise<DryRun>;
  /** The preview is asked for again whenever either changes: what is decided on, or what was typed. */
  readonly stateKey: string;
  readonly inputKey?: string;
  /** Every attempt from one dialog has the same key, so sending again after a lost reply acts once. */
  readonly onConfirm: (options: CallOptions) => Promise<unknown>;
  readonly onActed: () => void;
  readonly onClose: () => void;
  /** Fields. */
  readonly children?: ComponentChildren;
}

/** Stands for the note or reason in a preview, which is shown before either is typed. */
export const PREVIEW_NOTE = 'Preview';

const UNANSWERED = 'No answer came from the API, so it may or may not have been carried out.';

/** States what an action does to the books, and then asks. */
export function DecisionDialog(props: DecisionProps): VNode {
  const { title, confirm, onClose, children } = props;
  const [isUnsure, setIsUnsure] = useState(false);
  const send = useSend(props, () => setIsUnsure(true));
  const task = useTask();
  // Once it is sent, the action itself may be what changed the transfer, and a new preview would be refused.
  const { dryRun, refusal, error, isReady } = usePreview(props, task.isBusy || isUnsure);
  const submit = (event: Event): void => {
    event.preventDefault();
    if (isReady) task.run(send);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        {dryRun && <DryRunStatement dryRun={dryRun} />}
        {error && <p class="notice warn">Its effect could not be worked out. {error}</p>}
        {!dryRun && !error && !refusal && <Loading />}
        {children}
        <Failure message={refusal ?? task.error} />
        <footer>
          <button type="button" onClick={onClose}>
            Back
          </button>
          <button
            class={dryRun?.risk ? 'danger' : 'primary'}
            aria-busy={task.isBusy}
            aria-disabled={!isReady}
          >
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

interface Preview {
  readonly dryRun?: DryRun;
  /** Why the action itself would be refused. */
  readonly refusal?: string;
}

/** A preview that merely fails does not stand in the way of acting. */
function usePreview(
  { preview, stateKey, inputKey = '' }: DecisionProps,
  isFrozen: boolean,
): Preview & { error?: string; isReady: boolean } {
  const shownState = useRef(stateKey);
  if (!isFrozen) shownState.current = stateKey;
  const wantedKey = shownState.current + inputKey;
  const key = useDebounced(wantedKey);
  const { value, error } = useLoad(key, (): Promise<Preview> =>
    preview().then(
      (dryRun) => ({ dryRun }),
      (failure: unknown) =>
        isTemporary(failure) ? Promise.reject(failure) : { refusal: messageOf(failure) },
    ),
  );
  const hasAnswer = value?.dryRun !== undefined || error !== undefined;
  return { ...value, error, isReady: key === wantedKey && (hasAnswer || (isFrozen && value !== undefined)) };
}

/** Sends the action. A failure is thrown for the dialog to show, or announced if the dialog is gone. */
export function useSend(
  { title, subject, onConfirm, onActed, onClose }: Omit<DecisionProps, 'confirm' | 'preview' | 'stateKey'>,
  onUnanswered?: () => void,
): () => Promise<void> {
  const [idempotencyKey] = useState(() => crypto.randomUUID());
  const isMounted = useIsMounted();
  const announce = useAnnounce();
  const what = `${title} (${subject})`;
  return async () => {
    try {
      await onConfirm({ idempotencyKey });
      if (!isMounted()) announce({ tone: 'good', text: `${what}: it was carried out.` });
    } catch (error) {
      if (isAwaitingApproval(error)) {
        announce({
          tone: 'warn',
          text: `${what}: it waits under Approvals, and takes effect if another person approves.`,
        });
      } else if (isKeyReused(error)) {
        const text = `${what}: your earlier attempt was carried out, as you had entered it then. Your later changes were not saved.`;
        announce({ tone: 'warn', text });
      } else if (!isMounted()) {
        const outcome = isUnanswered(error)
          ? `${UNANSWERED} Look before you act again.`
          : `It was not carried out. ${messageOf(error)}`;
        announce({ tone: 'bad', text: `${what}. ${outcome}` });
      } else if (isUnanswered(error)) {
        onUnanswered?.();
        throw new Error(`${UNANSWERED} Confirm again: it happens only once.`, { cause: error });
      } else throw error;
    }
    if (isMounted()) onClose();
    onActed();
  };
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
        placeholder="Your evidence: who said what, and its reference. It is kept with your name."
        value={note}
        onInput={({ currentTarget }) => onNote(currentTarget.value)}
      />
    </label>
  );
}
