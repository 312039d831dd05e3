export type RequiredField =
  | 'holder.firstName'
  | 'holder.lastName'
  | 'holder.nationality'
  | 'holder.phone'
  | 'holder.address'
  | 'holder.identification'
  | 'beneficiary.provider'
  | 'purpose'
  | 'sourceOfFunds';

export type BeneficiaryRule =
  | {
      readonly type: 'mobile_money';
      /** ISO 3166 alpha-2. */
      readonly country: string;
      /** The rail's names for them. A lone provider is the default. */
      readonly providers?: readonly string[];
    }
  | { readonly type: 'iban'; readonly countries: 'SEPA' | readonly string[] };

/** One way to send money. Amounts are decimal strings, and partners are named as in the stack's props. */
export interface Corridor {
  readonly from: string;
  readonly to: string;
  readonly feeBasisPoints: number;
  /** In `from`. */
  readonly fixedFee: string;
  readonly spreadBasisPoints: number;
  /** In `to`. @default one minor unit */
  readonly minReceive?: string;
  /** In `to`. */
  readonly maxReceive: string;
  /** The rail pays no fractions, so the quote rounds down and the rest joins the spread. @default false */
  readonly wholeUnits?: boolean;
  readonly beneficiary: BeneficiaryRule;
  readonly requires?: readonly RequiredField[];
  readonly screening: string;
  /** Needed exactly when `from` and `to` differ. */
  readonly settlement?: string;
  readonly rail: string;
  /** The ledger account from which the rail pays. @default `asset.float.bank.<to>` */
  readonly floatAccount?: string;
}

/** The part of the stack's props that quotes depend on. */
export interface PricingConfig {
  readonly corridors: readonly Corridor[];
  readonly timing: { readonly quoteSeconds: number; readonly maxRateAgeSeconds?: number };
  readonly defaultRates: Readonly<Record<string, string>>;
}

export const SETTLEMENT_CURRENCY = 'USDC';

export function corridorId({ from, to }: Pick<Corridor, 'from' | 'to'>): string {
  return `${from}-${to}`;
}
