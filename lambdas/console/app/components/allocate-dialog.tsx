import type { Case } from 'counterpost/client';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLoad } from '../hooks/use-load';
import { ACCOUNT_ID } from '../model/search';
import { shortened } from '../model/words';
import { useSession } from '../session';
import { DecisionDialog, type DecisionProps, NoteField, PREVIEW_NOTE } from './decision-dialog';
import { Facts } from './values';

const ACCOUNTS_OFFERED = 1_000;

interface Props extends Pick<DecisionProps, 'onActed' | 'onClose'> {
  readonly found: Case;
}

/** Asks whose a credit is, and shows its payer beside that account's holder. */
export function AllocateDialog({ found, ...events }: Props): VNode {
  const { client } = useSession();
  const { payer, text, accountId: quoted } = found.details as Record<string, string | undefined>;
  const [typed, setTyped] = useState(quoted ?? '');
  const [note, setNote] = useState('');
  const accountId = typed.trim();
  const isChosen = ACCOUNT_ID.test(accountId);
  const offered = useLoad('accounts', () => client.accounts.list().all(ACCOUNTS_OFFERED));
  const chosen = useLoad(accountId, async () =>
    isChosen ? client.accounts.get(accountId) : undefined,
  ).value;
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
      <label>
        Account
        <input
          required
          autofocus
          autocomplete="off"
          list="accounts-to-allocate"
          placeholder="Type the holder's name, or paste the account's id"
          value={typed}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <datalist id="accounts-to-allocate">
        {offered.value
          ?.filter(({ currency }) => currency === found.amount?.currency)
          .map(({ id, holder, tenant, fundingReference }) => (
            <option key={id} value={id} label={`${holder.name} · ${tenant} · ${fundingReference}`} />
          ))}
      </datalist>
      <Facts
        facts={[
          ['Payer', payer && <bdi>{payer}</bdi>],
          ['They wrote', text && <bdi>{text}</bdi>],
          ['Account holder', chosen && <bdi>{`${chosen.holder.name} (${chosen.tenant})`}</bdi>],
          ['Funding reference', chosen && <code>{chosen.fundingReference}</code>],
        ]}
      />
      <NoteField note={note} onNote={setNote} />
    </DecisionDialog>
  );
}
