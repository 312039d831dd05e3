import type { Case, CaseAction } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { shortened, labelOf } from '../model/words';
import { useSession } from '../session';
import { progressOf, type TransferDetails } from '../transfer-details';
import { AllocateDialog } from './allocate-dialog';
import { DecisionDialog, type DecisionProps, NoteField, PREVIEW_NOTE } from './decision-dialog';

/** Fixed when the dialog opens, so that a refresh cannot turn it on another case. */
export interface Choice {
  readonly found: Case;
  readonly action: CaseAction;
}

interface Props extends Pick<DecisionProps, 'onActed' | 'onClose'> {
  readonly choice: Choice;
  readonly details?: TransferDetails;
}

export function CaseActionDialog({ choice: { found, action }, details, ...events }: Props): VNode {
  const { client } = useSession();
  const [note, setNote] = useState('');
  const [journalId, setJournalId] = useState('');
  if (action === 'allocate') return <AllocateDialog found={found} {...events} />;
  const { entryId, journalIds = [] } = found.details as { entryId?: string; journalIds?: string[] };
  const request = { action, journalId: journalId || undefined };
  return (
    <DecisionDialog
      title={`${labelOf(action)}: ${labelOf(found.reason).toLowerCase()}`}
      subject={shortened(found.id)}
      confirm={labelOf(action)}
      preview={() => client.cases.dryRun(found.id, { ...request, note: PREVIEW_NOTE })}
      stateKey={details ? progressOf(details) : found.id}
      inputKey={journalId}
      onConfirm={(options) => client.cases.act(found.id, { ...request, note }, options)}
      {...events}
    >
      {action === 'resolve' && entryId && (
        <label>
          Journal that already books it, if any
          <input
            autocomplete="off"
            list="suggested-journals"
            value={journalId}
            onInput={({ currentTarget }) => setJournalId(currentTarget.value.trim())}
          />
          <datalist id="suggested-journals">
            {journalIds.map((id) => (
              <option key={id} value={id} />
            ))}
          </datalist>
        </label>
      )}
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
