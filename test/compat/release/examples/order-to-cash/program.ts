import {
  formatMoney,
  Ledger,
  type ProgramFor,
  requiredVariable,
  type Store,
  type Table,
} from 'counterpost/runtime';
import { auditWrites } from './audit';
import { orderToCash } from './definition';
import { TABLE_VARIABLES } from './layout';
import { type Order, totalOf } from './order';
import type { Partners } from './partners';
import { standIns } from './stand-ins';
import { StoredBooks } from './stand-ins/books';
import { chargeCustomer } from './steps/charge';
import { sendConfirmation } from './steps/confirmation';
import { sendInvoice } from './steps/invoice';
import { finishProduction, releaseProduction } from './steps/production';
import { bookShipment } from './steps/shipment';
import { reserveStock } from './steps/stock';
import { Stock } from './stock';

export type OrderProgram = ProgramFor<typeof orderToCash, Order>;

/** All that the steps touch outside the saga's own table. */
export interface Surroundings extends Partners {
  readonly journals: Table;
}

export function orderProgram(open: (store: Store) => Surroundings): OrderProgram {
  return {
    definition: orderToCash,
    announce: auditWrites,
    caseDetails: (_opening, { terms }) => ({
      customer: terms.customer.ediId,
      total: formatMoney(totalOf(terms)),
    }),
    steps({ store, table }) {
      const { carrier, bank, edi, mailer, factory, journals } = open(store);
      return {
        reserve_stock: reserveStock(new Stock(table)),
        book_shipment: bookShipment(carrier),
        charge_customer: chargeCustomer(bank, new Ledger(store, table, journals)),
        send_invoice: sendInvoice(edi),
        send_confirmation: sendConfirmation(mailer),
        release_production: releaseProduction(factory),
        finish_production: finishProduction(factory),
      };
    },
  };
}

/** What the Lambdas run. Real partners would take the stand-ins' place here. */
export const program = orderProgram((store) => ({
  ...standIns(new StoredBooks(store, requiredVariable(TABLE_VARIABLES.partners)), store.clock),
  journals: store.table(requiredVariable(TABLE_VARIABLES.journals)),
}));
