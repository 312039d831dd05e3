import type { Transfer } from 'counterpost/client';
import type { VNode } from 'preact';
import type { Story } from '../model/effects';
import { type Place, residuesOf, type Whereabouts, whereaboutsOf } from '../model/whereabouts';
import type { Tone } from '../model/words';
import { Amount } from './values';

const PLACES: Readonly<Record<Place, string>> = {
  sender: 'Sender',
  transit: 'In transit',
  settlement: 'Settlement partner',
  rail: 'Rail',
  beneficiary: 'Beneficiary',
};

export function MoneyTrail({ story: { transfer, journals } }: { story: Story }): VNode {
  const whereabouts = whereaboutsOf(transfer, journals);
  const { place, money, sentence } = whereabouts;
  return (
    <section class="card money" aria-label="Where the money is">
      <div role="status">
        <h2>Where the money is</h2>
        <p class="figure">{money ? <Amount money={money} /> : 'Not moved'}</p>
        <p>
          {sentence} <span class="muted">{residuesOf(journals).join(' ')}</span>
        </p>
      </div>
      <ol class={`trail ${toneOf(whereabouts, transfer)}`}>
        {Object.entries(PLACES).map(([each, name]) => (
          <li aria-current={each === place ? 'location' : undefined}>{name}</li>
        ))}
      </ol>
    </section>
  );
}

function toneOf({ place, money, isUncertain }: Whereabouts, { failure }: Transfer): Tone {
  if (!money) return 'quiet';
  if (isUncertain) return 'warn';
  if (place === 'beneficiary') return 'good';
  return failure ? 'back' : 'busy';
}
