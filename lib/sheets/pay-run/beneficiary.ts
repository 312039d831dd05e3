import type { Beneficiary } from '../../client';
import type { Header } from '../columns';
import { readAccountNumber, readText, type RowReader } from './cells';
import { requiredFields } from './layout';
import type { Routes } from './routes';

export type BeneficiaryReader = (reader: RowReader, receiveCurrency: string) => Beneficiary | undefined;

interface AccountType {
  readonly type: string;
  readonly fields: readonly string[];
  readonly required: readonly string[];
}

/** Reads a row's name and account. Which fields it fills in decides the type of account. */
export function beneficiaryReader(routes: Routes, { places }: Header): BeneficiaryReader {
  const typesByCurrency = new Map<string, readonly AccountType[]>();
  const typesFor = (currency: string): AccountType[] => {
    const types = routes.typesFor(currency);
    const all = Object.entries(types).map(([type, { fields }]) => ({
      type,
      fields: Object.keys(fields),
      required: requiredFields(types, type),
    }));
    const inFile = all.filter(({ required }) => required.some((field) => places.has(field)));
    return inFile.length > 0 ? inFile : all;
  };

  return (reader, currency) => {
    const types = typesByCurrency.get(currency) ?? typesFor(currency);
    typesByCurrency.set(currency, types);
    const account = typeGiven(reader, types);
    if (!account) return undefined;
    const { type, fields, required } = account;
    const name = reader.required('name', (cell) => readText(cell, 140)) ?? '';
    const typed: Beneficiary & Record<string, string | undefined> = { type, name };
    for (const field of fields)
      typed[field] = reader[required.includes(field) ? 'required' : 'optional'](field, (cell) =>
        readAccountNumber(cell, field === 'phone' ? 40 : 64),
      );
    if (!reader.isSound) return undefined;
    return reader.required(required.at(-1) ?? 'name', () => routes.payable(typed, currency));
  };
}

function typeGiven(reader: RowReader, types: readonly AccountType[]): AccountType | undefined {
  const isGiven = (field: string): boolean =>
    Boolean(reader.row.cell(field).text || reader.row.cell(field).flaw);
  const begun = types.filter(({ required }) => required.some(isGiven));
  // Two types may share a field, such as accountNumber.
  const whole = begun.filter(({ required }) => required.every(isGiven));
  const given = whole.length > 0 ? whole : begun;
  if (given.length === 1) return given[0];
  const namesOf = (some: readonly AccountType[]): string[] =>
    some.map(({ required }) => required.join(' and '));
  return reader.report(
    given.length === 0
      ? `It has no ${namesOf(types).join(', and no ')}. Add one, or delete the row if it is no payment.`
      : `It has both ${namesOf(given).join(', and ')}. Keep one, or leave a column out with --ignore-column.`,
  );
}
