import { type Controls, LIMIT_NAMES } from '../controls/definition';
import { policyOf } from '../controls/policy';
import { amountErrorsOf } from '../controls/prop-errors';
import { chart, currencyOf } from '../ledger/chart';
import { type PricingConfig, SETTLEMENT_CURRENCY } from '../pricing/definition';

type Corridors = PricingConfig['corridors'];

const ON_CHAIN = [SETTLEMENT_CURRENCY, 'ETH'];

/** All that is wrong with the limits, the floats and the breaker. Each sentence starts with the member's name. */
export function treasuryErrorsOf(controls: Controls, corridors: Corridors): string[] {
  const { limits, transfersPerMinute, floats, breakerFailures } = policyOf(controls);
  const isCount = (value: number | 'unlimited'): boolean =>
    value === 'unlimited' || (Number.isSafeInteger(value) && value > 0);
  return [
    ...(limits === 'uncounted'
      ? []
      : LIMIT_NAMES.flatMap((name) => amountErrorsOf(`limits.${name}`, limits[name]))),
    ...(isCount(transfersPerMinute) ? [] : ['limits.transfersPerMinute must be a whole number above 0.']),
    ...Object.entries(floats).flatMap(([account, { low }]) => floatErrorsOf(account, low, corridors)),
    ...(isCount(breakerFailures) ? [] : ['breaker.failures must be a whole number above 0.']),
  ];
}

/** Under a misspelt name, the real float would go unguarded. */
function floatErrorsOf(account: string, low: string, corridors: Corridors): string[] {
  const currency = currencyOf(account);
  const usual = ON_CHAIN.includes(currency) ? chart.chainFloat(currency) : chart.bankFloat(currency);
  return account === usual || corridors.some(({ floatAccount }) => floatAccount === account)
    ? amountErrorsOf(`floats['${account}'].low`, { [currency]: low })
    : [`floats names ${account}, which is no float. Use one such as ${usual}, or a corridor's floatAccount.`];
}
