// Holds every float against its outside balance, with a bank's charge and a rail's fee to book.
import { Readable } from 'node:stream';
import { readStatements } from '../../../lambdas/reconciliation/camt053';
import { importStatement } from '../../../lambdas/reconciliation/import';
import { camt053 } from '../../partners/sepa/bank-files';
import { get, ok } from '../../support/stack';
import { eventually } from './waiting';
import type { World } from './world';

const DAY_MS = 86_400_000;

export async function balances({ pawapay: { wallets } }: World) {
  const put = (path: string, body: object) => ok('PUT', path, { body });
  const day = new Date(Date.now() - DAY_MS).toISOString().slice(0, 10);
  const xml = camt053([{ amount: '-2.50', isCharge: true }], { id: 'CHARGES', day });
  const [statement] = await readStatements(Readable.from([Buffer.from(xml)]));
  await importStatement(
    {
      register: (summary) => put('/v1/statements', { summary }),
      reconcile: async (id, lines) => (await put(`/v1/statements/${id}/lines`, { lines })).results,
      balance: (id, given) => put(`/v1/statements/${id}/balances`, given),
    },
    statement!,
  );

  // Yesterday's, so that it is dated back.
  wallets.clock = { now: () => Date.parse(day) };
  wallets.book('KEN', 'Payout PawaPay fees', '-3.00', 'a-payout');
  wallets.clock = Date;
  const { requestedAt } = await put('/v1/reconciliations', {});
  const { data } = await eventually(
    () => get('/v1/reconciliations'),
    (page) => page.data.every(({ triedAt }) => triedAt >= requestedAt),
  );
  expect(data.map(({ problem }) => problem).filter(Boolean)).toEqual([]);
  await get('/v1/reconciliations/asset.float.bank.KES');
}
