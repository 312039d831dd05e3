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
  if (action === 'allocate') return <AllocateDialog found={found} {...events} />;
  return (
    <DecisionDialog
      title={`${labelOf(action)}: ${labelOf(found.reason).toLowerCase()}`}
      subject={shortened(found.id)}
      confirm={labelOf(action)}
      preview={() => client.cases.dryRun(found.id, { action, note: PREVIEW_NOTE })}
      stateKey={details ? progressOf(details) : found.id}
      onConfirm={(options) => client.cases.act(found.id, { action, note }, options)}
      {...events}
    >
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
