import { type EntryJson, netEntries } from '../ledger/stored-journal';
import type { MoneyJson } from '../money/amount';
import type { Service } from './service';
import type { Place } from './steps/step';
import type { Transfer } from './terms';

export interface TransferMoney {
  readonly place: Place;
  /** Null if the sender was never debited. */
  readonly amount: MoneyJson | null;
  readonly message: string;
  readonly isUncertain: boolean;
  /** What the transfer has cost, or left owing, beside the sender's money. */
  readonly residues: readonly { readonly label: string; readonly amount: MoneyJson }[];
  readonly net: readonly EntryJson[];
}

const UNTOUCHED = {
  place: 'sender',
  amount: null,
  message: "Nothing has left the sender's account.",
} as const;

const RESIDUES = {
  'asset.receivable.payout.': 'Paid to the beneficiary as well, and owed back',
  'asset.receivable.settlement.': 'Still owed by the settlement partner',
  'expense.write_off.': 'Written off',
  'expense.return_shortfall.': 'The return came back short by',
  'expense.network_fee.': 'Gas, which stays spent',
};

/** Where the sender's money is, according to the last step that moved it. */
export async function moneyOf({ steps, ledger }: Service, transfer: Transfer): Promise<TransferMoney> {
  const held = steps.map(({ words }) => words?.whereabouts?.(transfer)).findLast(Boolean);
  const net = netEntries(await ledger.journalsOf(transfer.record.id));
  const residues = Object.entries(RESIDUES).flatMap(([prefix, label]) =>
    net
      .filter(({ account, direction }) => direction === 'debit' && account.startsWith(prefix))
      .map(({ amount, currency }) => ({ label, amount: { amount, currency } })),
  );
  return { isUncertain: false, ...(held ?? UNTOUCHED), residues, net };
}
