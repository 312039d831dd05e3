import { type Api, eur, openApi, refusal, transferBody } from './world';

const DAY_MS = 86_400_000;
const QUOTE = { send: eur('1000.00'), receiveCurrency: 'KES' };

let api: Api;
beforeEach(async () => void (api = await openApi()));

async function expiring() {
  const { items } = await api.service.state.scanPage({ limit: 1000 });
  return items.filter((item) => 'deleteAt' in item);
}

/** As DynamoDB does, in its own time. */
async function deleteExpired() {
  const { store, state } = api.service;
  for (const item of await expiring())
    if (item.deleteAt * 1000 < api.clock.now()) await store.commit(() => [state.delete(item)]);
}

test('a quote is all that a transfer leaves to expire, and the transfer and its key outlive it', async () => {
  const quote = await api.client.post('/v1/quotes', QUOTE);
  const { accountId, beneficiary } = transferBody(await api.fundedAccount());
  const send = () =>
    api.client.call('POST', '/v1/transfers', { accountId, beneficiary, quoteId: quote.id }, 'pay');
  const { body: transfer } = await send();
  await api.runSagas();
  const deleteAt = Math.ceil((Date.parse(quote.expiresAt) + 30 * DAY_MS) / 1000);
  expect(await expiring()).toMatchObject([{ id: quote.id, transferId: transfer.id, deleteAt }]);

  api.clock.advance(31 * DAY_MS);
  await deleteExpired();

  expect(await api.client.call('GET', `/v1/quotes/${quote.id}`)).toMatchObject(
    refusal(404, 'quote_not_found'),
  );
  expect((await send()).body).toMatchObject({ id: transfer.id, status: 'completed', receive: quote.receive });
});

test('a repeated request gets its quote while that is stored, and afterwards no other', async () => {
  const ask = () => api.client.call('POST', '/v1/quotes', QUOTE, 'price');
  const { body: quote } = await ask();
  api.clock.advance(31 * DAY_MS);
  expect((await ask()).body).toEqual(quote);

  await deleteExpired();

  expect(await ask()).toMatchObject(refusal(422, 'quote_expired'));
  expect(await expiring()).toEqual([]);
});
