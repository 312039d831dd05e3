import { isValidIBAN } from 'ibantools';
import { type CountryCode, parsePhoneNumberFromString } from 'libphonenumber-js/max';
import type { Beneficiary } from '../partners/parties';
import { isSepaCountry } from '../partners/sepa/countries';
import { Refusal } from '../store/request';
import { checkedFields, malformed } from './beneficiary-fields';
import { beneficiaryTypeNames, beneficiaryTypeOf } from './beneficiary-types';
import { type BeneficiaryRule, type CountryRule, type BeneficiaryTypes, hasCountries } from './definition';

type Rule<Type> = Extract<CountryRule, { type: Type }>;

/** The beneficiary in the form that rails take, if this corridor's rail can pay them. */
export function payableBeneficiary(
  rule: BeneficiaryRule,
  typed: Beneficiary,
  ownTypes?: BeneficiaryTypes,
): Beneficiary {
  const { type, name, ...typedFields } = typed;
  const declared = beneficiaryTypeOf(type, ownTypes);
  if (!declared)
    throw malformed('type', `beneficiary.type must be one of ${beneficiaryTypeNames(ownTypes).join(', ')}.`);
  if (type !== rule.type)
    throw unpayable('type', `This corridor pays only beneficiaries of type ${rule.type}.`);
  const fields = checkedFields(declared, typedFields);
  return { name, type, ...(hasCountries(rule) ? inCountries(rule, fields) : fields) };
}

function inCountries(rule: CountryRule, { iban = '', phone = '', provider }: Record<string, string>): object {
  return rule.type === 'iban' ? payableIban(rule, iban) : payableWallet(rule, phone, provider);
}

function payableIban({ countries }: Rule<'iban'>, iban: string): { iban: string } {
  if (!isValidIBAN(iban))
    throw malformed('iban', 'The IBAN has the wrong length or check digits. Look for a typing error.');
  const country = iban.slice(0, 2);
  if (countries === 'SEPA' ? isSepaCountry(country) : countries.includes(country)) return { iban };
  throw unpayable(
    'iban',
    `The IBAN is in ${country}, and this corridor pays only in ${[countries].flat().join(', ')}.`,
  );
}

function payableWallet(
  { country, providers }: Rule<'mobile_money'>,
  phone: string,
  namedProvider?: string,
): { phone: string; provider?: string } {
  const parsed = parsePhoneNumberFromString(phone.replace(/^00/, '+'), {
    defaultCountry: country as CountryCode,
    extract: false,
  });
  if (!parsed?.isValid() || parsed.ext) {
    throw malformed(
      'phone',
      `That is not a phone number in ${country}. Check its digits, or give it with + and its country code.`,
    );
  }
  if (parsed.country !== country || !parsed.getType()?.includes('MOBILE')) {
    throw unpayable('phone', `This corridor pays only mobile numbers in ${country}.`);
  }
  const provider = namedProvider ?? (providers?.length === 1 ? providers[0] : undefined);
  if (providers && !providers.includes(provider ?? '')) {
    throw unpayable(
      'provider',
      `This corridor pays only these providers: ${providers.join(', ')}. Name one.`,
    );
  }
  return { phone: parsed.number, ...(provider && { provider }) };
}

function unpayable(field: string, detail: string): Refusal {
  return new Refusal('impossible', 'beneficiary_not_payable', detail, `beneficiary.${field}`);
}
