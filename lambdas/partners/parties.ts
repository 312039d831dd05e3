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

export type MobileMoneyBeneficiary = {
  readonly type: 'mobile_money';
  readonly name: string;
  /** E.164, with the plus, once the transfer is accepted. */
  readonly phone: string;
  readonly provider?: string;
};

export type IbanBeneficiary = {
  readonly type: 'iban';
  readonly name: string;
  /** Upper case without spaces, once the transfer is accepted. */
  readonly iban: string;
};

/**
 * The two types that the built-in rails pay. It stays closed, so that code can tell them apart by `type`. Where a
 * corridor pays another type, read the value as an `AnyBeneficiary`.
 */
export type Beneficiary = MobileMoneyBeneficiary | IbanBeneficiary;

/** A beneficiary of any type, with the fields that its type declares. */
export interface AnyBeneficiary {
  readonly type: string;
  readonly name: string;
  readonly [field: string]: string | undefined;
}
