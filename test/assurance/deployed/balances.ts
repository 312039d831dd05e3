// Acts on the bank's entries, and holds every float against its outside balance, with a charge and a fee to book.
import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { camt053 } from '../../partners/sepa/bank-files';
import { get, ok, post, stack } from '../../support/stack';
import { HOLDER } from './people';
import { euros } from './transfers';
import { eventually } from './waiting';
import type { World } from './world';

const DAY_MS = 86_400_000;
const FLOAT = 'asset.float.bank.EUR';

export async function balances({ pawapay: { wallets } }: World) {
  const day = new Date(Date.now() - DAY_MS).toISOString().slice(0, 10);
  await entries(day);

  // Yesterday's, so that it is dated back.
  wallets.clock = { now: () => Date.parse(day) };
  wallets.book('KEN', 'Payout PawaPay fees', '-3.00', 'a-payout');
  wallets.clock = Date;
  const { requestedAt } = await ok('PUT', '/v1/reconciliations', { body: {} });
  const { data } = await eventually(
    () => get('/v1/reconciliations'),
    (page) => page.data.every(({ triedAt }) => triedAt >= requestedAt),
  );
  expect(data.map(({ problem }) => problem).filter(Boolean)).toEqual([]);
  await get('/v1/reconciliations/asset.float.bank.KES');
}

/** Gives the path of the file's first entry that has a case. */
async function deliver(name: string, Body: string) {
  const { hostname: Bucket, pathname } = new URL(stack.outputs.BankInbox!);
  await new S3Client({}).send(new PutObjectCommand({ Bucket, Key: pathname.slice(1) + name, Body }));
  const files = await eventually(
    () => get('/v1/bank-files'),
    ({ data: [newest] }) => newest?.name.endsWith(name) && newest.status === 'read',
  );
  const { statements } = await get(`/v1/bank-files/${files.data[0].id}`);
  return `/v1/bank-entries/${statements[0].breaks[0].entryId}`;
}

async function entries(day: string) {
  const delivery = await deliver(
    'delivery.xml',
    camt053([{ amount: '9.00' }], { id: 'DELIVERY', day, currency: 'KES' }),
  );
  await post(`${delivery}/link`, { settlement: true });
  await post(`${delivery}/unlink`, {});
  await post(`${delivery}/dismiss`, { note: 'On the tour' });

  const bookings = [{ amount: '-2.50', isCharge: true }, { amount: '7.00' }];
  const path = await deliver('charges.xml', camt053(bookings, { id: 'CHARGES', day }));
  await Promise.all([get(path), get('/v1/bank-entries?status=unlinked'), get('/v1/unlinked-journals')]);

  const { id: accountId } = await post('/v1/accounts', { currency: 'EUR', holder: HOLDER }, stack.clientKey);
  await ok('PUT', `/v1/accounts/${accountId}/payers`, { body: { payers: [{ name: HOLDER.name }] } });
  const deposit = await post(`/v1/accounts/${accountId}/deposits`, {
    amount: euros('7'),
    reference: 'By phone',
  });
  const note = 'On the tour';
  for (const [action, body] of [
    ['link', { journalIds: [deposit.id] }],
    ['dismiss', { note }],
  ] as const) {
    await post(`${path}/${action}`, body);
    await post(`${path}/unlink`, {});
  }
  await post(`/v1/unlinked-journals/${deposit.id}/dismiss`, { float: FLOAT, note });
  await post(`${path}/book`, { accountId, note });
}
