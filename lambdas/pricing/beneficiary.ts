import { isSEPACountry, isValidIBAN } from 'ibantools';
import { type CountryCode, parsePhoneNumberFromString } from 'libphonenumber-js/max';
import type { Beneficiary, IbanBeneficiary, MobileMoneyBeneficiary } from '../partners/parties';
import { Refusal } from '../store/request';
import type { BeneficiaryRule } from './definition';

type Rule<Type> = Extract<BeneficiaryRule, { type: Type }>;

/** The beneficiary in the form that rails take, if this corridor's rail can pay them. */
export function payableBeneficiary(rule: BeneficiaryRule, typed: Beneficiary): Beneficiary {
  if (rule.type === 'iban' && typed.type === 'iban') return payableIban(rule, typed);
  if (rule.type === 'mobile_money' && typed.type === 'mobile_money') return payableWallet(rule, typed);
  throw unpayable('type', `This corridor pays only beneficiaries of type ${rule.type}.`);
}

function payableIban({ countries }: Rule<'iban'>, { name, iban: typed }: IbanBeneficiary): IbanBeneficiary {
  const iban = typed.replace(/[\s\p{Pd}]/gu, '').replace(/[a-z]/g, (letter) => letter.toUpperCase());
  if (!isValidIBAN(iban))
    throw malformed('iban', 'The IBAN has the wrong length or check digits. Look for a typing error.');
  const country = iban.slice(0, 2);
  if (countries === 'SEPA' ? isSEPACountry(country) : countries.includes(country))
    return { name, type: 'iban', iban };
  throw unpayable(
    'iban',
    `The IBAN is in ${country}, and this corridor pays only in ${[countries].flat().join(', ')}.`,
  );
}

function payableWallet(
  { country, providers }: Rule<'mobile_money'>,
  typed: MobileMoneyBeneficiary,
): MobileMoneyBeneficiary {
  const parsed = parsePhoneNumberFromString(typed.phone.trim().replace(/^00/, '+'), {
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
  const provider = typed.provider?.toUpperCase() ?? (providers?.length === 1 ? providers[0] : undefined);
  if (providers && !providers.includes(provider ?? '')) {
    throw unpayable(
      'provider',
      `This corridor pays only these providers: ${providers.join(', ')}. Name one.`,
    );
  }
  return { name: typed.name, type: 'mobile_money', phone: parsed.number, ...(provider && { provider }) };
}

function malformed(field: string, detail: string): Refusal {
  return new Refusal('invalid', 'invalid_request', detail, `beneficiary.${field}`);
}

function unpayable(field: string, detail: string): Refusal {
  return new Refusal('impossible', 'beneficiary_not_payable', detail, `beneficiary.${field}`);
}
