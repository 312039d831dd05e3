export interface Address {
  readonly addressLine: string;
  readonly postalCode: string;
  readonly city: string;
  /** ISO 3166 alpha-3. */
  readonly country: string;
}

/** Who owns an account and sends from it. A corridor says which of the optional fields it needs. */
export interface Holder {
  /** @default 'person' */
  readonly type?: 'person' | 'company';
  /** For a company, its registered name. */
  readonly name: string;
  readonly firstName?: string;
  readonly lastName?: string;
  /** `YYYY-MM-DD`. */
  readonly dateOfBirth?: string;
  /** ISO 3166 alpha-3. */
  readonly nationality?: string;
  /** E.164, with the plus. */
  readonly phone?: string;
  readonly address?: Address;
  /** For a company, its registration, such as an LEI. */
  readonly identification?: { readonly type: string; readonly number: string };
}

/** What a company does not have. */
export const PERSONAL_FIELDS = ['firstName', 'lastName', 'dateOfBirth', 'nationality'] as const;

/**
 * Who is paid, with the fields that its type declares. Once the transfer is accepted, a `phone` is E.164 with the
 * plus, and an `iban` is upper case without spaces.
 */
export interface Beneficiary {
  readonly type: string;
  readonly name: string;
  readonly [field: string]: string | undefined;
}
