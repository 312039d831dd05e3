import { chart } from '../ledger/chart';
import { buildJournal, credit, debit } from '../ledger/journal';
import { BALANCE_REFUSALS } from '../ledger/manual';
import { formatMoney, type Money, type MoneyJson } from '../money/amount';
import { isoTime } from '../store/clock';
import { newId, sha256 } from '../store/ids';
import { type Claim, commitRequest, Refusal } from '../store/request';
import { inPartition } from '../store/table';
import { IS_NEW, type Key, refusedAs } from '../store/write';
import { getAccount } from './accounts';
import { ACCOUNT_KEYS } from './layout';
import type { AccountService } from './service';

/** Money that the bank moved into or out of a customer's account. */
export interface BankMovement {
  /** Its journal's id. */
  readonly id: string;
  readonly kind: 'deposit' | 'withdrawal';
  readonly accountId: string;
  readonly amount: MoneyJson;
  /** The bank's. It may name a person, so it stays out of the journal. */
  readonly reference: string;
  readonly actor: string;
  readonly createdAt: string;
}

export type BankMovementRequest = Pick<BankMovement, 'kind' | 'accountId' | 'reference' | 'actor'> & {
  readonly amount: Money;
};

const REFERENCE_USED = 'reference_used';

export async function bookBankMovement(
  service: AccountService,
  request: BankMovementRequest,
  claim?: Claim,
): Promise<BankMovement> {
  const { store, state, ledger } = service;
  const { kind, accountId, amount, reference, actor } = request;
  const { currency } = await getAccount(service, undefined, accountId);
  if (amount.currency !== currency) {
    throw new Refusal(
      'impossible',
      'currency_mismatch',
      `The account holds ${currency}. Book that currency.`,
      'amount.currency',
    );
  }
  const [float, customer] = [chart.bankFloat(currency), chart.customer(accountId, currency)];
  const [debited, credited] = kind === 'deposit' ? [float, customer] : [customer, float];
  const id = `${newId('jr')}:${kind}`;
  const description = kind === 'deposit' ? 'Deposit from the bank' : 'Withdrawal to the bank';
  const entries = [debit(debited, amount), credit(credited, amount)];
  const journal = buildJournal({ id, kind, transferId: null, description, actor, entries });
  const movement = {
    id,
    kind,
    accountId,
    amount: formatMoney(amount),
    reference,
    actor,
    createdAt: isoTime(store.clock.now()),
  };
  const marker = refusedAs(REFERENCE_USED, state.put({ ...keyOf(reference, accountId), movement }, IS_NEW));
  const used = (): Refusal =>
    new Refusal(
      'conflict',
      REFERENCE_USED,
      'That reference is already booked on this account. Check its statement.',
      'reference',
    );
  await commitRequest(store, {
    resultId: id,
    claim,
    writes: () => [marker, ...ledger.writes([journal])],
    refusals: { ...BALANCE_REFUSALS, [REFERENCE_USED]: used },
  });
  return movement;
}

/** What was booked under a reference, on any account. */
export async function bankMovementsByReference(
  { state }: AccountService,
  reference: string,
): Promise<BankMovement[]> {
  const markers = await state.query<{ movement: BankMovement }>({
    key: inPartition(keyOf(reference, '').pk),
  });
  return markers.map(({ movement }) => movement);
}

function keyOf(reference: string, accountId: string): Key {
  return { pk: ACCOUNT_KEYS.reference + sha256(reference), sk: accountId };
}
