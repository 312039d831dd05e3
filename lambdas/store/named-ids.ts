const ID = /\b(?:acc|tr|jr|bat|case|apr)_[0-9a-f]{24}\b/g;

/** The ids of accounts, transfers, journals, batches, cases and approvals, wherever they stand in a value. */
export function idsIn(value: unknown): string[] {
  return JSON.stringify(value ?? null).match(ID) ?? [];
}
