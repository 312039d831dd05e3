import type { Counterpost, MonthDetail, Pack } from 'counterpost/client';
import { Zip, ZipDeflate } from 'fflate';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useTask } from '../hooks/use-task';
import { save } from '../save';
import { useSession } from '../session';
import { useSend } from './decision-dialog';
import { Dialog } from './dialog';
import { Failure } from './states';

interface CloseMonthProps {
  readonly detail: MonthDetail;
  readonly onActed: () => void;
  readonly onClose: () => void;
}

export function CloseMonthDialog({ detail, onActed, onClose }: CloseMonthProps): VNode {
  const { client } = useSession();
  const { month, blockers, remarks } = detail;
  const [note, setNote] = useState('');
  const title = `Close ${month}`;
  const body = { note: note.trim() || undefined, accept: blockers.map(({ id }) => id) };
  const send = useSend({
    title,
    subject: month,
    onActed,
    onClose,
    onConfirm: (options) => client.months.close(month, body, options),
  });
  const task = useTask();
  const submit = (event: Event): void => {
    event.preventDefault();
    task.run(send);
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit}>
        <p class="notice warn">
          It cannot be undone. No journal can then take effect in {month} or an earlier month.
        </p>
        {remarks.map((remark) => (
          <p class="muted">{remark}</p>
        ))}
        {blockers.map(({ id, message }) => (
          <label key={id}>
            <input type="checkbox" required /> Close in spite of this: {message}
          </label>
        ))}
        <label>
          Note
          <textarea
            required={blockers.length > 0}
            rows={3}
            maxLength={2000}
            placeholder="It is kept for ever, so name no customer."
            value={note}
            onInput={({ currentTarget }) => setNote(currentTarget.value)}
          />
        </label>
        <Failure message={task.error} />
        <footer>
          <button type="button" onClick={onClose}>
            Back
          </button>
          <button class="danger" aria-busy={task.isBusy}>
            Lock it
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

export function DownloadPack({ month }: { month: string }): VNode {
  const { client } = useSession();
  const task = useTask();
  const download = async (): Promise<void> => {
    const pack = await client.months.pack(month);
    const { status, problem } = pack;
    if (status === 'ready') save(`close-${month}.zip`, await zipped(client, pack), 'application/zip');
    if (!problem) return;
    const saved = status === 'ready' ? 'The pack was saved without sealed.jsonl. ' : '';
    throw new Error(`${saved}${problem.message} ${problem.remedy}`);
  };
  return (
    <>
      <Failure message={task.error} />
      <button aria-busy={task.isBusy} onClick={() => task.run(download)}>
        {task.isBusy ? 'Preparing the pack…' : 'Download the pack'}
      </button>
    </>
  );
}

async function zipped(client: Counterpost, pack: Pack): Promise<BlobPart[]> {
  const chunks: BlobPart[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk as BlobPart);
  });
  for (const { name } of pack.files) {
    const file = new ZipDeflate(name);
    zip.add(file);
    for await (const text of client.months.packFile(pack, name)) file.push(new TextEncoder().encode(text));
    file.push(new Uint8Array(), true);
  }
  zip.end();
  return chunks;
}
