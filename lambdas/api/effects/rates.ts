import { basisPointsBetween } from '../../controls/rate-guard';
import { parseRate } from '../../money/rate';
import { commitRates, pairOf, type RateChange, rateWrites } from '../../pricing/rates';
import { detailsOf, type EffectKind } from './kind';

export interface RatesEffect {
  readonly kind: 'rates';
  readonly changes: readonly RateChange[];
  readonly note?: string;
}

export const ratesKind: EffectKind<RatesEffect> = {
  needsApproval: ({ changes }) => changes.some(({ isForced }) => isForced),
  describe({ changes, note }) {
    const voided = changes.filter(({ voidsQuotes }) => voidsQuotes).map(({ mid }) => pairOf(mid));
    const quotes = voided.length > 0 ? ` Unused quotes of ${voided.join(', ')} become void.` : '';
    return {
      summary: `Set ${changes.map(describeChange).join('; ')}.${quotes}`,
      risk: 'Transfers are priced and settled at this rate from then on. Check it against the market.',
      // A feed's every tick would crowd out all else that is filed under a pair.
      objects: ['rates', ...voided.map((pair) => pair.replace('/', '-'))],
      details: changes
        .map(({ mid }) => ({ label: pairOf(mid), value: `${mid.rate}, as seen at ${mid.at}` }))
        .concat(detailsOf({ Note: note })),
    };
  },
  identity: ({ changes }) => changes.map(({ mid }) => `${pairOf(mid)} ${mid.rate}`).sort(),
  check: (service, { changes }) => rateWrites(service, changes),
  async commit(service, { changes }, { work }) {
    await commitRates(service, changes, work);
    return 'rates';
  },
};

function describeChange({ mid, before }: RateChange): string {
  const from = before
    ? `from ${before.rate}, by ${basisPointsBetween(parseRate(before.rate), parseRate(mid.rate))} bp`
    : 'as its first rate';
  return `${pairOf(mid)} to ${mid.rate} ${from}`;
}
