import { parsePhoneNumberFromString } from 'libphonenumber-js/max';
import { payableBeneficiary } from '../../../lambdas/pricing/beneficiary';
import { BUILT_IN_TYPES } from '../../../lambdas/pricing/beneficiary-types';
import { chooseCorridor } from '../../../lambdas/pricing/corridors';
import type { BeneficiaryRule, BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import type { Beneficiary, Corridor } from '../../client';
import { BadCell } from './cells';

/** Where a file's rows can be paid. */
export interface Routes {
  /** The currency received by a row that names none. */
  readonly to?: string;
  readonly types: BeneficiaryTypes;
  /** Returns the currency, or throws if no row can be paid in it. */
  reachable(to: string): string;
  typesFor(to: string): BeneficiaryTypes;
  /** The beneficiary in the form that the API stores. Throws if they cannot be paid. */
  payable(typed: Beneficiary, to: string): Beneficiary;
}

interface Currencies {
  readonly amountsIn: string;
  readonly to?: string;
}

/** The routes of an account that holds `from`, through these corridors. */
export function corridorRoutes(
  from: string,
  corridors: readonly Corridor[],
  { amountsIn, to }: Currencies,
): Routes {
  const typesOf = (some: readonly Corridor[]): BeneficiaryTypes =>
    Object.fromEntries(some.map((each) => [each.beneficiary.type, each.beneficiaryType]));
  const usable = corridors.filter((each) => amountsIn === from || each.to === amountsIn);
  const types = typesOf(usable);
  return {
    to,
    types,
    reachable(currency) {
      if (usable.some((each) => each.to === currency)) return currency;
      if (amountsIn !== from) throw otherThanAmounts(amountsIn);
      const known = [...new Set(usable.map((each) => each.to))].join(', ') || 'none';
      throw new BadCell(`has no corridor from ${from}. These have: ${known}.`);
    },
    typesFor: (currency) => typesOf(usable.filter((each) => each.to === currency)),
    payable(beneficiary, currency) {
      const choices = { corridors: usable, beneficiaryTypes: types };
      const corridor = chooseCorridor(choices, { from, to: currency, beneficiary });
      return payableBeneficiary(corridor.beneficiary, beneficiary, types);
    },
  };
}

/** With no stack to ask: the built-in types of account, in the country of the currency received. */
export function offlineRoutes({ amountsIn, to }: Currencies): Routes {
  return {
    to: to ?? amountsIn,
    types: BUILT_IN_TYPES,
    reachable(currency) {
      if (to === amountsIn && currency !== to) throw otherThanAmounts(amountsIn);
      return currency;
    },
    typesFor: () => BUILT_IN_TYPES,
    payable: (typed, currency) => payableBeneficiary(offlineRule(typed, currency), typed),
  };
}

function otherThanAmounts(amountsIn: string): BadCell {
  return new BadCell(
    `is not ${amountsIn} (--amounts-in). A file may mix currencies only if its amounts are in the account's.`,
  );
}

function offlineRule({ type, phone = '', iban = '' }: Beneficiary, to: string): BeneficiaryRule {
  if (type === 'mobile_money') return { type, country: countryOf(phone, to) };
  if (type !== 'iban') return { type };
  return {
    type,
    countries: [
      iban
        .replace(/[^a-z]/gi, '')
        .slice(0, 2)
        .toUpperCase(),
    ],
  };
}

/** An ISO 4217 code starts with its country, unless several countries share the currency. */
function countryOf(phone: string, to: string): string {
  if (!/^(X|EUR|USD|ETH)/.test(to)) return to.slice(0, 2);
  const country = parsePhoneNumberFromString(phone.replace(/^00/, '+'))?.country;
  if (country) return country;
  throw new BadCell(
    `needs a + and its country code, since several countries use ${to}. If it is paid in another currency, give --to.`,
  );
}
