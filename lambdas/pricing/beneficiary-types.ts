import type { Beneficiary } from '../partners/parties';
import type { BeneficiaryRule, BeneficiaryType, BeneficiaryTypes } from './definition';

const repeated = (weights: number[], times: number): number[] =>
  Array.from({ length: times }, () => weights).flat();

/** The first two are also checked against their corridor's countries, in beneficiary.ts. */
export const BUILT_IN_TYPES: BeneficiaryTypes = {
  mobile_money: {
    label: 'Mobile wallet',
    fields: {
      phone: { label: 'Phone', example: '+254712345678' },
      provider: { label: 'Provider', example: 'MPESA_KEN', letterCase: 'upper', optional: true },
    },
  },
  iban: {
    label: 'Bank account (IBAN)',
    fields: {
      iban: { label: 'IBAN', example: 'DE89370400440532013000', compact: true, letterCase: 'upper' },
    },
  },
  clabe: {
    label: 'Mexican bank account',
    fields: { clabe: { label: 'CLABE', example: '032180000118359719', pattern: '\\d{18}', compact: true } },
    checksum: { fields: ['clabe'], weights: repeated([3, 7, 1], 6), modulus: 10 },
  },
  nuban: {
    label: 'Nigerian bank account',
    fields: {
      bankCode: { label: 'Bank code', example: '011', pattern: '\\d{3}|\\d{5,6}', compact: true },
      accountNumber: { label: 'Account number', example: '0000014579', pattern: '\\d{10}', compact: true },
    },
    // Only under a three-digit code. A longer one may be a switch's or a rail's, which the check digit does not cover.
    checksum: { fields: ['bankCode', 'accountNumber'], weights: [...repeated([3, 7, 3], 4), 1], modulus: 10 },
  },
  upi: {
    label: 'UPI address',
    fields: {
      vpa: {
        label: 'UPI ID',
        example: 'asha@okbank',
        pattern: '[a-z0-9._-]+@[a-z][a-z0-9.]+',
        letterCase: 'lower',
      },
    },
  },
};

export function beneficiaryTypeNames(ownTypes: BeneficiaryTypes = {}): string[] {
  return Object.keys({ ...BUILT_IN_TYPES, ...ownTypes });
}

export function beneficiaryTypeOf(
  name: string,
  ownTypes: BeneficiaryTypes = {},
): BeneficiaryType | undefined {
  return [BUILT_IN_TYPES, ownTypes].find((types) => Object.hasOwn(types, name))?.[name];
}

/** The type that a corridor names, which the synth has checked. */
export function typePaidBy({ type }: BeneficiaryRule, ownTypes?: BeneficiaryTypes): BeneficiaryType {
  const found = beneficiaryTypeOf(type, ownTypes);
  if (!found) throw new Error(`The beneficiary type ${type} is not declared.`);
  return found;
}

/** The account on one line. If its type is not known, as when it has left the props, that is all its fields. */
export function destinationOf({ type, name, ...values }: Beneficiary, ownTypes?: BeneficiaryTypes): string {
  const fields = beneficiaryTypeOf(type, ownTypes)?.fields;
  const shown = fields
    ? Object.keys(fields).filter((key) => !fields[key]?.optional)
    : Object.keys(values).sort();
  return shown.flatMap((key) => values[key] ?? []).join(' ');
}
