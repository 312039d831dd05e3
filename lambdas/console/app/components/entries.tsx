import type { ComponentChildren, VNode } from 'preact';
import { grouped, trimmed } from '../model/amounts';
import type { Entry } from '../model/journals';
import { shortened } from '../model/words';

/** Debits and credits in two columns. An account's name ends in its currency. */
export function Entries({
  entries,
  children,
}: {
  entries: readonly Entry[];
  children?: ComponentChildren;
}): VNode {
  return (
    <table class="entries two-sided">
      <thead>
        <tr>
          <th>Account</th>
          <th class="number">Debit</th>
          <th class="number">Credit</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(({ account, direction, amount }) => (
          <tr>
            <td title={account}>
              <AccountName account={account} />
            </td>
            <td class="number">{direction === 'debit' && grouped(trimmed(amount))}</td>
            <td class="number">{direction === 'credit' && grouped(trimmed(amount))}</td>
          </tr>
        ))}
      </tbody>
      {children}
    </table>
  );
}

/** It may wrap after a dot. */
function AccountName({ account }: { account: string }): VNode {
  return (
    <code>
      {shortened(account)
        .split(/(?<=\.)/)
        .map((part) => [part, <wbr />])}
    </code>
  );
}
