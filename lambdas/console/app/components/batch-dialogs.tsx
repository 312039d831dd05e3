import type { BatchPreview, BatchProgress, CallOptions } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { useLoad } from '../hooks/use-load';
import { useTask } from '../hooks/use-task';
import { pluralize } from '../model/words';
import { link } from '../route';
import { useSession } from '../session';
import { Received } from './batch-rows';
import { useSend } from './decision-dialog';
import { Dialog } from './dialog';
import { Failure, Loaded } from './states';
import { Amount } from './values';

interface BatchDialogProps {
  readonly batch: BatchProgress;
  readonly onActed: () => void;
  readonly onClose: () => void;
}

export function CancelBatchDialog(props: BatchDialogProps): VNode {
  const { client } = useSession();
  const { id, counts } = props.batch;
  return (
    <BatchDialog
      {...props}
      title="Cancel the rows not yet paid"
      confirm="Cancel them"
      onConfirm={(options) => client.batches.cancel(id, options)}
    >
      <p>
        Not yet sent, and never will be: {pluralize(counts.queued + counts.draft, 'row')}. Under way, and
        refunded unless the rail has paid: {pluralize(counts.processing + counts.needs_operator, 'row')}. Paid
        rows stay paid.
      </p>
      <p class="notice warn">
        A cancelled batch cannot go on, and none of its rows can be sent again from it.
      </p>
    </BatchDialog>
  );
}

export function RetryBatchDialog(props: BatchDialogProps): VNode {
  const { client } = useSession();
  const { id } = props.batch;
  const load = useLoad(id, () => client.batches.preview(id));
  const preview = load.value;
  // Whether to pay twice is for the tenant to say, so here repeats are always left out.
  const retry =
    preview && preview.rowCount > preview.repeatCount
      ? (options: CallOptions) => client.batches.retry(id, { ...preview, repeats: 'skip' }, options)
      : undefined;
  return (
    <BatchDialog
      {...props}
      title={props.batch.waitingFor ? "Send the rest at today's price" : 'Send the refunded rows again'}
      confirm="Send them"
      onConfirm={retry}
    >
      <Loaded load={load}>{(loaded) => <PreviewStatement preview={loaded} />}</Loaded>
    </BatchDialog>
  );
}

function PreviewStatement({ preview }: { preview: BatchPreview }): VNode {
  const { rowCount, repeatCount, errorCount, totalsWithoutRepeats: totals, repeats, errors } = preview;
  const worst = preview.worstTotalsWithoutRepeats;
  const [repeat] = repeats;
  return (
    <>
      <p>
        {pluralize(rowCount - repeatCount, 'row')} would pay <Received totals={totals} /> for{' '}
        <Amount money={totals.send} /> at today's rates. Should those move, they pay at least{' '}
        <Received totals={worst} /> for at most <Amount money={worst.send} />, or wait. The account holds{' '}
        <Amount money={preview.balance} />.
      </p>
      {repeat && (
        <p class="notice warn">
          <span>
            Left out, since{' '}
            <a href={link(repeat.batchId ? `batches/${repeat.batchId}` : `transfers/${repeat.transferId}`)}>
              {repeat.batchName ?? 'this transfer'}
            </a>{' '}
            or another recent payment pays the same: {pluralize(repeatCount, 'row')}.
          </span>
        </p>
      )}
      {errorCount > 0 && <p class="notice bad">{pluralize(errorCount, 'row')} cannot be paid.</p>}
      <ul>
        {errors.slice(0, 10).map(({ row, line, message }) => (
          <li key={row}>
            Line {line ?? row}: {message}
          </li>
        ))}
      </ul>
      {preview.warnings.map((warning) => (
        <p key={warning} class="notice warn">
          {warning}
        </p>
      ))}
    </>
  );
}

interface Question extends BatchDialogProps {
  readonly title: string;
  readonly confirm: string;
  /** Absent while there is nothing to confirm. */
  readonly onConfirm?: (options: CallOptions) => Promise<unknown>;
  readonly children: ComponentChildren;
}

function BatchDialog({ batch, title, confirm, onConfirm, onActed, onClose, children }: Question): VNode {
  const task = useTask();
  const send = useSend({
    title,
    subject: batch.id,
    onConfirm: async (options) => onConfirm?.(options),
    onActed,
    onClose,
  });
  const submit = (event: Event): void => {
    event.preventDefault();
    if (onConfirm) task.run(send);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        {children}
        <Failure message={task.error} />
        <footer>
          <button type="button" onClick={onClose}>
            Back
          </button>
          <button class="primary" aria-busy={task.isBusy} aria-disabled={!onConfirm}>
            {confirm}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
