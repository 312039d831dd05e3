import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { grouped, typedAmount } from '../model/amounts';
import { shortened } from '../model/words';
import { useSession } from '../session';
import { progressOf, type TransferDetails } from '../transfer-details';
import { DecisionDialog, type DecisionProps, NoteField, PREVIEW_NOTE } from './decision-dialog';

interface Props extends Pick<DecisionProps, 'onActed' | 'onClose'> {
  readonly details: TransferDetails;
}

export function CancelDialog({ details, ...events }: Props): VNode {
  const { client } = useSession();
  const { id } = details.transfer;
  const [note, setNote] = useState('');
  return (
    <DecisionDialog
      title="Cancel the transfer"
      subject={shortened(id)}
      confirm="Cancel transfer"
      preview={() => client.transfers.dryRunCancel(id)}
      stateKey={progressOf(details)}
      onConfirm={(options) => client.transfers.cancel(id, { ...options, note })}
      {...events}
    >
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}

export function ReturnDialog({ details, ...events }: Props): VNode {
  const { client } = useSession();
  const { id, receive } = details.transfer;
  const [typed, setTyped] = useState(grouped(receive.amount));
  const [reason, setReason] = useState('');
  const amount = { amount: typedAmount(typed, receive.currency), currency: receive.currency };
  return (
    <DecisionDialog
      title="Record a return"
      subject={shortened(id)}
      confirm="Record return"
      preview={() => client.transfers.dryRunReturn(id, { amount, reason: PREVIEW_NOTE })}
      stateKey={progressOf(details)}
      inputKey={amount.amount}
      onConfirm={(options) => client.transfers.return(id, { amount, reason }, options)}
      {...events}
    >
      <label>
        Amount that came back, in {receive.currency}
        <input
          required
          inputMode="decimal"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
      <label>
        Reason
        <input
          required
          autofocus
          maxLength={500}
          placeholder="It goes into a journal that is never erased, so name no person."
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
      </label>
    </DecisionDialog>
  );
}
