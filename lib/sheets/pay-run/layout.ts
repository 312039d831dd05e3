import type { BeneficiaryTypes } from '../../../lambdas/pricing/definition';
import type { Layout } from '../columns';

const PEOPLE = ['employee', 'staff', 'worker', 'beneficiary', 'payee', 'recipient'];
const PHONES = ['phone', 'mobile', 'mobile phone', 'cell', 'telephone', 'tel', 'mpesa', 'wallet'];
const OTHER_HEADINGS: Readonly<Record<string, readonly string[]>> = {
  name: [
    'full name',
    'names',
    ...PEOPLE.map((person) => `${person} name`),
    'beneficiary',
    'payee',
    'recipient',
  ],
  amount: ['net pay', 'net salary', 'net amount', 'amount to pay'],
  phone: ['msisdn', ...PHONES.flatMap((phone) => [phone, `${phone} number`, `${phone} no`])],
  accountNumber: ['account no', 'bank account'],
  reference: ['ref', 'payment reference'],
};
const DETAILS = ['reference', 'purpose', 'source_of_funds', 'receive_currency', 'simulate'];

/** The columns of a pay run whose beneficiaries may have these types of account. */
export function layoutOf(types: BeneficiaryTypes): Layout {
  const fields = Object.values(types).flatMap((type) => Object.entries(type.fields));
  const labels = new Map(fields.map(([key, { label }]) => [key, label]));
  const names = ['name', 'amount', ...labels.keys(), ...DETAILS];
  const [only = [], ...others] = Object.keys(types).map((type) => requiredFields(types, type));
  const accounts =
    others.length === 0
      ? only.map((field) => [field])
      : [[...new Set([only, ...others].flatMap((each) => each.slice(-1)))]];
  return {
    columns: Object.fromEntries(
      names.map((name) => [name, [labels.get(name) ?? [], OTHER_HEADINGS[name] ?? []].flat()]),
    ),
    required: [['name'], ...accounts, ['amount']],
  };
}

export function requiredFields(types: BeneficiaryTypes, type: string): string[] {
  const fields = types[type]?.fields ?? {};
  return Object.keys(fields).filter((key) => !fields[key]?.optional);
}
