import type { NewJournal } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import {
  DecisionDialog,
  type DecisionProps,
  NoteField,
  PREVIEW_NOTE,
} from '../../../components/decision-dialog';
import { typedAmount } from '../../../model/amounts';
import { today } from '../../../model/days';
import { shortened } from '../../../model/words';
import { useSession } from '../../../session';

type Events = Pick<DecisionProps, 'onActed' | 'onClose'>;

const USUAL_ACCOUNTS = [
  'expense.bank_charge',
  'expense.return_shortfall',
  'expense.write_off',
  'asset.receivable.bank',
  'equity.capital',
];

export function ReverseDialog({ journalId, ...events }: Events & { journalId: string }): VNode {
  return (
    <JournalDialog
      title="Reverse the journal"
      subject={shortened(journalId)}
      confirm="Reverse"
      journal={{ reverses: journalId }}
      {...events}
    />
  );
}

/** A correction of a float against one other account. */
export function PostDialog({ float, ...events }: Events & { float: string }): VNode {
  const currency = float.slice(float.lastIndexOf('.') + 1);
  const [other, setOther] = useState('');
  const [typed, setTyped] = useState('');
  const [isIn, setIsIn] = useState(false);
  const [effectiveOn, setEffectiveOn] = useState(today());
  const amount = typedAmount(typed, currency);
  const entries: NewJournal['entries'] = [
    { account: isIn ? float : other, direction: 'debit', amount, currency },
    { account: isIn ? other : float, direction: 'credit', amount, currency },
  ];
  return (
    <JournalDialog
      title="Post a journal"
      subject={float}
      confirm="Post"
      journal={other && amount ? { entries, effectiveOn } : undefined}
      {...events}
    >
      <div class="fields">
        <label>
          Money
          <select onChange={({ currentTarget }) => setIsIn(currentTarget.value === 'in')}>
            <option value="out">Left the float</option>
            <option value="in">Came into the float</option>
          </select>
        </label>
        <label>
          Amount in {currency}
          <input
            required
            inputMode="decimal"
            value={typed}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          />
        </label>
        <label>
          On
          <input
            required
            type="date"
            value={effectiveOn}
            onInput={({ currentTarget }) => setEffectiveOn(currentTarget.value)}
          />
        </label>
      </div>
      <LedgerAccountField name={other} onChange={setOther} currency={currency} />
    </JournalDialog>
  );
}

export function LedgerAccountField(props: {
  name: string;
  currency: string;
  onChange: (name: string) => void;
}): VNode {
  const { name, currency, onChange } = props;
  return (
    <label>
      Ledger account
      <input
        required
        autocomplete="off"
        list="usual-accounts"
        value={name}
        onInput={({ currentTarget }) => onChange(currentTarget.value.trim())}
      />
      <datalist id="usual-accounts">
        {USUAL_ACCOUNTS.map((account) => (
          <option key={account} value={`${account}.${currency}`} />
        ))}
      </datalist>
    </label>
  );
}

interface Props extends Events, Pick<DecisionProps, 'title' | 'subject' | 'confirm'> {
  /** Absent until its fields are filled. */
  readonly journal?: Omit<NewJournal, 'note'>;
  readonly children?: ComponentChildren;
}

function JournalDialog({ journal, children, ...props }: Props): VNode {
  const { ledger } = useSession().client;
  const [note, setNote] = useState('');
  return (
    <DecisionDialog
      {...props}
      preview={() =>
        journal
          ? ledger.dryRunPost({ ...journal, note: PREVIEW_NOTE })
          : Promise.reject(new Error('Fill in the amount and the account, to see what will be booked.'))
      }
      stateKey={props.subject}
      inputKey={JSON.stringify(journal)}
      onConfirm={(options) => ledger.post({ ...journal, note }, options)}
    >
      {children}
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
