import type { DryRun } from 'counterpost/client';
import type { VNode } from 'preact';
import { pluralize } from '../model/words';
import { Entries } from './entries';

/** What the API says an action would do. */
export function DryRunStatement({ dryRun }: { dryRun: DryRun }): VNode {
  const { summary, assumptions, journals, net, risk } = dryRun;
  return (
    <>
      <p>
        {summary} <span class="muted">{assumptions.join(' ')}</span>
      </p>
      <section class="effect" aria-label="Effect on the books">
        <h3>
          Effect on the books{' '}
          {journals.length > 1 && <small class="muted">net of {pluralize(journals.length, 'journal')}</small>}
        </h3>
        {net.length > 0 ? <Entries entries={net} /> : <p>No account changes.</p>}
      </section>
      {risk && <p class="notice warn">{risk}</p>}
    </>
  );
}
