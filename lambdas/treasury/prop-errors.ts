import { type Controls, LIMIT_NAMES } from '../controls/definition';
import { amountErrorsOf } from '../controls/prop-errors';
import { chart, currencyOf } from '../ledger/chart';
import { type PricingConfig, SETTLEMENT_CURRENCY } from '../pricing/definition';

type Corridors = PricingConfig['corridors'];

/** All that is wrong with the limits, the floats and the breaker. A misspelt one would guard nothing, in silence. */
export function treasuryErrorsOf(controls: Controls, corridors: Corridors): string[] {
  const { limits = {}, breaker } = controls;
  const isCount = (value?: number): boolean => Number.isSafeInteger(value) && (value as number) > 0;
  return [
    ...limitErrorsOf(controls, corridors),
    ...(isCount(limits.transfersPerMinute ?? 1)
      ? []
      : ['limits.transfersPerMinute must be a whole number above 0.']),
    ...floatErrorsOf(controls, corridors),
    ...(!breaker || isCount(breaker.failures) ? [] : ['breaker.failures must be a whole number above 0.']),
  ];
}

function limitErrorsOf({ limits = {} }: Controls, corridors: Corridors): string[] {
  return LIMIT_NAMES.flatMap((name) => [
    ...amountErrorsOf(`limits.${name}`, limits[name]),
    ...Object.keys(limits[name] ?? {})
      .filter((currency) => !corridors.some(({ from }) => from === currency))
      .map(
        (currency) =>
          `limits.${name}.${currency}: no corridor sends ${currency}. Remove it, or check its spelling.`,
      ),
  ]);
}

function floatErrorsOf({ floats = {} }: Controls, corridors: Corridors): string[] {
  const chain = corridors.some(({ settlement }) => settlement) ? [SETTLEMENT_CURRENCY, 'ETH'] : [];
  const used = new Set([
    ...chain.map(chart.chainFloat),
    ...corridors.flatMap(({ from, to, floatAccount }) => [
      chart.bankFloat(from),
      floatAccount ?? chart.bankFloat(to),
    ]),
  ]);
  return Object.entries(floats).flatMap(([account, { low }]) =>
    used.has(account)
      ? amountErrorsOf(`floats['${account}'].low`, { [currencyOf(account)]: low })
      : [`floats names ${account}, which no corridor uses. They use ${[...used].sort().join(', ')}.`],
  );
}
