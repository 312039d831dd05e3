import { type ProgramFor, refusedAs, type SagaDefinition, type Table, type Write } from 'counterpost/runtime';

export interface Booking {
  readonly show: string;
  readonly wallet: string;
  readonly priceCents: number;
}

export const definition = {
  name: 'tickets',
  steps: [
    { name: 'hold_seat', kind: 'compensatable', compensation: { audience: 'the box office' } },
    { name: 'take_payment', kind: 'pivot' },
    { name: 'issue_ticket', kind: 'retriable' },
  ],
} as const satisfies SagaDefinition;

/** Changes a counter by a relative amount. Its condition fails rather than take the counter below zero. */
function change(table: Table, pk: string, by: number): Write {
  const isEnough = { expression: 'units >= :needed', values: { ':needed': -by } };
  return table.add({ pk, sk: 'counter' }, new Map([['units', BigInt(by)]]), isEnough);
}

export const program: ProgramFor<typeof definition, Booking> = {
  definition,
  steps: ({ table }) => ({
    hold_seat: {
      run: ({ terms }) => ({
        kind: 'done',
        writes: () => [refusedAs('sold_out', change(table, `show#${terms.show}`, -1))],
      }),
      compensate: ({ terms }) => ({ kind: 'undone', writes: () => [change(table, `show#${terms.show}`, 1)] }),
    },
    take_payment: {
      run: ({ terms }) => ({
        kind: 'done',
        writes: () => [refusedAs('no_funds', change(table, `wallet#${terms.wallet}`, -terms.priceCents))],
      }),
    },
    issue_ticket: {
      run: ({ id, terms }) => ({
        kind: 'done',
        writes: () => [table.put({ pk: `ticket#${id}`, sk: 'ticket', show: terms.show })],
      }),
    },
  }),
};
