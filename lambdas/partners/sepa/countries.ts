import { isSEPACountry } from 'ibantools';

// The European Payments Council admitted these in 2024 and 2025, and ibantools 4.5 does not list them.
const NEWER_MEMBERS = ['AL', 'MD', 'ME', 'MK', 'RS'];

/** Takes the first two letters of an IBAN. */
export function isSepaCountry(country: string): boolean {
  return isSEPACountry(country) || NEWER_MEMBERS.includes(country);
}
