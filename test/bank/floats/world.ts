// The real API, CLI and reconciler in this process, on a clock that the test moves.
import { reconciledFloats } from '../../../lambdas/bank/definition';
import { reconcileWrite } from '../../../lambdas/bank/links';
import { lastWholeDay } from '../../../lambdas/time/dates';
import { formatAmount } from '../../../lambdas/money/amount';
import type { AdapterModules } from '../../../lambdas/partners/adapters';
import type { TransferConfig } from '../../../lambdas/transfer/definition';
import { saved } from '../../cli/run';
import { openWorld } from '../../cli/world';
import { type Booking, camt053, type StatementOptions } from '../../partners/sepa/bank-files';

export const EUR = 'asset.float.bank.EUR';

/** `balances` are the adapters of the reconciler's own function. */
export async function openFloats(
  config: TransferConfig,
  adapters?: AdapterModules,
  balances?: AdapterModules,
) {
  const world = await openWorld({ config, adapters, balances });
  const { operator, service, clock } = world;
  const standings = async () => (await operator.get('/v1/reconciliations')).data;

  return {
    ...world,
    standings,
    standing: async (account = EUR) => (await standings()).find((each) => each.account === account),
    /** What the nightly run does. */
    async daily() {
      const yesterday = lastWholeDay(clock.now());
      for (const float of reconciledFloats(service))
        await service.store.commit(() => [reconcileWrite(service, float, yesterday)]);
      await world.runBank();
    },
    cases: async (status = 'open') => (await operator.get(`/v1/cases?status=${status}`)).data,
    resolve: (id: string) =>
      operator.post(`/v1/cases/${id}/actions`, { action: 'resolve', note: 'Looked into it' }),
    /** Money in is positive. */
    book(account: string, amount: string, effectiveOn?: string, against = 'equity.capital') {
      const currency = account.split('.').at(-1)!;
      const sides = amount.startsWith('-') ? ['credit', 'debit'] : ['debit', 'credit'];
      const entries = [account, `${against}.${currency}`].map((name, at) => {
        return { account: name, direction: sides[at], amount: amount.replace('-', ''), currency };
      });
      return operator.post('/v1/ledger/journals', { entries, note: 'Treasury', effectiveOn });
    },
    async importing(xml: string, ...flags: string[]) {
      const result = await world.asOperator(['statements', 'import', saved(xml), ...flags]);
      expect(result).toMatchObject({ code: 0 });
      return result;
    },
  };
}

/** A bank account that keeps its own balance, and numbers its statements. */
export class BankAccount {
  private sequence = 0;

  constructor(
    public cents = 0n,
    private readonly iban?: string,
  ) {}

  statement(day: string, bookings: Booking[] = [], options: StatementOptions = {}) {
    const opening = formatAmount(this.cents, 'EUR');
    for (const { amount } of bookings) this.cents += BigInt(amount.replace('.', ''));
    const sequence = ++this.sequence;
    const referenced = bookings.map((booking, at) => ({ bankRef: `B${sequence}-${at}`, ...booking }));
    return camt053(referenced, { id: `S${sequence}`, sequence, day, opening, iban: this.iban, ...options });
  }
}
