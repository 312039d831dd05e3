import type { Case } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ACCOUNT_ID } from '../model/search';
import { shortened } from '../model/words';
import { useSession } from '../session';
import { AccountField } from './account-field';
import { DecisionDialog, type DecisionProps, NoteField, PREVIEW_NOTE } from './decision-dialog';

interface Props extends Pick<DecisionProps, 'onActed' | 'onClose'> {
  readonly found: Case;
}

export function AllocateDialog({ found, ...events }: Props): VNode {
  const { client } = useSession();
  const { payer, text, accountId: quoted } = found.details as Record<string, string | undefined>;
  const [accountId, setAccountId] = useState(quoted ?? '');
  const [note, setNote] = useState('');
  const isChosen = ACCOUNT_ID.test(accountId);
  const request = { action: 'allocate', accountId } as const;
  return (
    <DecisionDialog
      title="Allocate the credit"
      subject={shortened(found.id)}
      confirm="Allocate"
      preview={() =>
        isChosen
          ? client.cases.dryRun(found.id, { ...request, note: PREVIEW_NOTE })
          : Promise.reject(new Error('Choose the account, to see what will be booked.'))
      }
      stateKey={found.id}
      inputKey={accountId}
      onConfirm={(options) => client.cases.act(found.id, { ...request, note }, options)}
      {...events}
    >
      <AccountField
        accountId={accountId}
        onChange={setAccountId}
        currency={found.amount?.currency}
        payer={payer}
        text={text}
      />
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
