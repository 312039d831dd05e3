import { getCountrySpecifications } from 'ibantools';
import { isSupportedCountry } from 'libphonenumber-js/min';
import { currencyOf, isPostable } from '../ledger/chart';
import { parseAmount } from '../money/amount';
import { decimalsOf, MoneyError } from '../money/currency';
import type { BeneficiaryRule, Corridor } from './definition';
import { receiveLimits } from './price';

/** What is wrong with a corridor's own terms, found at synth by the code that will later price with them. */
export function corridorErrorsOf(corridor: Corridor): string[] {
  const { from, to, fixedFee, minReceive = '0', maxReceive, floatAccount } = corridor;
  const unreadable = [
    ...moneyError('from', () => decimalsOf(from)),
    ...moneyError('to', () => decimalsOf(to)),
    ...moneyError('fixedFee', () => parseAmount(fixedFee, from)),
    ...moneyError('minReceive', () => parseAmount(minReceive, to)),
    ...moneyError('maxReceive', () => parseAmount(maxReceive, to)),
  ];
  if (unreadable.length > 0) return unreadable;
  const { min, max } = receiveLimits(corridor);
  const isBasisPoints = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < 10_000;
  const isFloat = (account: string): boolean =>
    isPostable(account) && account.startsWith('asset.') && currencyOf(account) === to;
  const checks: [isFine: boolean, error: string][] = [
    [isBasisPoints(corridor.feeBasisPoints), 'feeBasisPoints must be a whole number from 0 to 9999.'],
    [isBasisPoints(corridor.spreadBasisPoints), 'spreadBasisPoints must be a whole number from 0 to 9999.'],
    [min > 0n && min <= max, 'minReceive must be above zero and at most maxReceive.'],
    [
      from === to || corridor.settlement !== undefined,
      'its currencies differ, so it needs a settlement partner.',
    ],
    [
      from !== to || (!corridor.settlement && corridor.spreadBasisPoints === 0 && !corridor.wholeUnits),
      'it exchanges nothing. Leave out settlement and wholeUnits, and set spreadBasisPoints to 0.',
    ],
    [
      !floatAccount || isFloat(floatAccount),
      `floatAccount must be an asset in ${to}, such as asset.float.wallet.${to}.`,
    ],
    [
      hasKnownCountries(corridor.beneficiary),
      'beneficiary must name its countries by ISO 3166 alpha-2 codes, such as KE.',
    ],
  ];
  return checks.flatMap(([isFine, error]) => (isFine ? [] : [error]));
}

function hasKnownCountries(rule: BeneficiaryRule): boolean {
  if (rule.type === 'mobile_money') return isSupportedCountry(rule.country);
  const usesIbans = (country: string): boolean => Boolean(getCountrySpecifications()[country]?.chars);
  return rule.countries === 'SEPA' || (rule.countries.length > 0 && rule.countries.every(usesIbans));
}

function moneyError(field: string, read: () => unknown): string[] {
  try {
    read();
    return [];
  } catch (error) {
    if (error instanceof MoneyError) return [`${field}: ${error.message}.`];
    throw error;
  }
}
