import type { Money } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseAmount } from '../../../money/amount';
import { minorOf, moneyOf } from '../model/amounts';
import { effectOfCancel, effectOfReturn, type Story } from '../model/effects';
import { useSession } from '../session';
import { DecisionDialog } from './decision-dialog';

interface Props {
  readonly story: Story;
  readonly onClose: () => void;
}

export function CancelDialog({ story, onClose }: Props): VNode {
  const { client } = useSession();
  return (
    <DecisionDialog
      title="Cancel the transfer"
      effect={effectOfCancel(story)}
      confirm="Cancel transfer"
      onConfirm={(options) => client.transfers.cancel(story.transfer.id, options)}
      onClose={onClose}
    />
  );
}

export function ReturnDialog({ story, onClose }: Props): VNode {
  const { client } = useSession();
  const { id, receive } = story.transfer;
  const [typed, setTyped] = useState(receive.amount);
  const [reason, setReason] = useState('');
  const amount = { amount: typed.trim(), currency: receive.currency };
  return (
    <DecisionDialog
      title="Record a return"
      effect={effectOfReturn(story, shortfallOf(receive, amount))}
      confirm="Record return"
      onConfirm={(options) => client.transfers.return(id, { amount, reason }, options)}
      onClose={onClose}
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
          placeholder="It goes into a journal for good, so name no person."
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
        />
      </label>
    </DecisionDialog>
  );
}

function shortfallOf(paid: Money, returned: Money): Money | undefined {
  try {
    const shortMinor = minorOf(paid) - parseAmount(returned.amount, paid.currency);
    return shortMinor > 0n ? moneyOf(shortMinor, paid.currency) : undefined;
  } catch {
    // It is half typed. If it is sent like this, the API refuses it and says why.
    return undefined;
  }
}
