import type { SagaDefinition, Wait } from 'counterpost/runtime';

const DAY = 86_400;

// Seconds, so that the example ends while you watch. A real trading partner gets a day or two.
const forContrl: Wait = { deadlineSeconds: 5, firstPollSeconds: 1, maxPollSeconds: 2 };
const minutes = (count: number): Wait => ({
  deadlineSeconds: count * 60,
  firstPollSeconds: 1,
  maxPollSeconds: 30,
});
const days = (count: number): Wait => ({
  deadlineSeconds: count * DAY,
  firstPollSeconds: 1,
  maxPollSeconds: 3_600,
});

export const orderToCash = {
  name: 'order_to_cash',
  steps: [
    {
      name: 'reserve_stock',
      kind: 'compensatable',
      compensation: { audience: 'the warehouse' },
    },
    {
      name: 'book_shipment',
      kind: 'compensatable',
      compensation: { audience: 'the carrier, and the customer if goods have left', wait: days(30) },
    },
    {
      name: 'charge_customer',
      kind: 'compensatable',
      compensation: { audience: 'the customer, on their bank statement', wait: days(5) },
    },
    {
      name: 'send_invoice',
      kind: 'compensatable',
      wait: forContrl,
      compensation: { audience: "the customer's accounts payable", wait: forContrl },
    },
    {
      name: 'send_confirmation',
      kind: 'compensatable',
      compensation: {
        audience: 'the buyer, in their inbox',
        followUp: 'correction email',
        wait: minutes(10),
      },
    },
    { name: 'release_production', kind: 'pivot', recall: { wait: minutes(10) } },
    { name: 'finish_production', kind: 'retriable', wait: days(14), ifStuck: 'partial_success' },
  ],
} as const satisfies SagaDefinition;
