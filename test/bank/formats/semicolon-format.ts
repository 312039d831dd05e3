import type { BankFormat } from '../../../lambdas/runtime';
import { text } from 'node:stream/consumers';

/** A format of a team's own: a header, and then day;amount;reference for each entry. */
export const format: BankFormat = {
  name: 'acme',
  recognises: (head) => Buffer.from(head).toString().startsWith('ACME;'),
  async *read(bytes) {
    const [header = [], ...rows] = (await text(bytes))
      .trim()
      .split('\n')
      .map((row) => row.split(';'));
    const [, id = '', account = '', currency = '', opening, closing, closedOn] = header;
    if (!id) throw new Error('the header has no id.');
    const lines = rows.map(([bookedOn, amount = '', reference = ''], at) => ({
      entry: at + 1,
      direction: amount.startsWith('-') ? ('debit' as const) : ('credit' as const),
      amount: amount.replace('-', ''),
      currency,
      bookedOn,
      references: [reference],
    }));
    const page = { kind: 'statement', page: 1, isLastPage: true } as const;
    yield { ...page, id, account, currency, opening, closing, closedOn, entries: lines.length, lines };
  },
};
