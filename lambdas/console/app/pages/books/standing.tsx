import type { FloatStanding, Reconciliation } from 'counterpost/client';
import type { VNode } from 'preact';
import { balanceLink } from '../../components/figure';
import { ObjectLink } from '../../components/object-link';
import { Age } from '../../components/values';
import { dateTime } from '../../model/time';
import { labelOf, pluralize, type Tone } from '../../model/words';
import { FigureRow } from './figure-row';

const BADGES: Readonly<Record<Reconciliation['status'] | 'never', readonly [string, Tone]>> = {
  reconciled: ['Reconciled', 'good'],
  open_entries: ['Entries to book', 'warn'],
  mismatch: ['Mismatch', 'bad'],
  never: ['Never reconciled', 'warn'],
};

/** A float against its outside balance, as last reconciled. */
export function Standing({ standing }: { standing: FloatStanding }): VNode {
  const { account, latest, reconciledThrough, caseId, triedAt, problem } = standing;
  const [label, tone] = BADGES[latest?.status ?? 'never'];
  return (
    <section class="card spaced" aria-label={`Reconciliation of ${account}`}>
      <h2>
        {account} <span class={`badge ${tone}`}>{label}</span>
      </h2>
      {latest && (
        <p class="muted">
          As of {dateTime(latest.asOf)}, checked <Age since={latest.reconciledAt} /> ago.{' '}
          {latest.status !== 'reconciled' &&
            (reconciledThrough
              ? `It was last reconciled through ${reconciledThrough}.`
              : 'It has not reconciled yet.')}
        </p>
      )}
      {problem && (
        <p class="notice warn">
          The last try{triedAt && `, at ${dateTime(triedAt)},`} failed: {problem}
        </p>
      )}
      {latest && <Proof reconciliation={latest} />}
      {caseId && (
        <p>
          Open case: <ObjectLink id={caseId} />
        </p>
      )}
    </section>
  );
}

function Proof({ reconciliation }: { reconciliation: Reconciliation }): VNode {
  const { account, day, outside, ledger, inTransit, items, itemCount, leftOver, gaps } = reconciliation;
  return (
    <>
      <table class="entries figures">
        <tbody>
          <FigureRow label="Outside" money={outside} />
          <FigureRow label="Less the ledger" money={ledger} href={balanceLink(account, day)} />
          <FigureRow label="Less items in transit" money={inTransit} />
          <FigureRow label="Left over" money={leftOver} isSum />
        </tbody>
      </table>
      {gaps.map(({ bankAccount, afterDay, beforeDay }) => (
        <p class="notice warn">
          Statements of {bankAccount} are missing between {afterDay} and {beforeDay}.
        </p>
      ))}
      {itemCount > 0 && (
        <details>
          <summary>
            {itemCount > items.length && `The largest ${items.length} of `}
            {pluralize(itemCount, 'item')} in transit
          </summary>
          <table class="entries figures">
            <tbody>
              {items.map(({ kind, amount, transferId, caseId, journalId }) => (
                <FigureRow
                  label={
                    <>
                      {labelOf(kind)} <ObjectLink id={transferId ?? caseId ?? journalId ?? ''} />
                    </>
                  }
                  money={amount}
                />
              ))}
            </tbody>
          </table>
        </details>
      )}
    </>
  );
}
