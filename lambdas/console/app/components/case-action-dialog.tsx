import type { Case, CaseAction } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Effect } from '../model/effects';
import { ACTIONS, spoken } from '../model/words';
import { useSession } from '../session';
import { DecisionDialog, NoteField } from './decision-dialog';

/** Fixed when the dialog opens, so that a refresh cannot change what is being confirmed. */
export interface Choice {
  readonly found: Case;
  readonly action: CaseAction;
  readonly effect: Effect;
}

export function CaseActionDialog({ choice, onClose }: { choice: Choice; onClose: () => void }): VNode {
  const { client } = useSession();
  const [note, setNote] = useState('');
  const { found, action, effect } = choice;
  return (
    <DecisionDialog
      title={`${ACTIONS[action]}: ${spoken(found.reason).toLowerCase()}`}
      effect={effect}
      confirm={ACTIONS[action]}
      onConfirm={(options) => client.cases.act(found.id, { action, note }, options)}
      onClose={onClose}
    >
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
