import { parseMoney } from '../../../lambdas/money/amount';
import { createAdapter } from '../../../lambdas/partners/pawapay/adapter';
import type { PawapayOptions } from '../../../lambdas/partners/pawapay/definition';
import type { AdapterContext, Callback, PaymentRequest } from '../../../lambdas/partners/ports';
import { railChecks, type RailHarness, samplePayment } from '../../../lib/testing/conformance';
import { openTables } from '../../support/tables';
import { newContext } from '../support/context';
import type { Reply } from '../support/server';
import { PawapayStandIn, rejected } from './stand-in';

let pawapay: PawapayStandIn;
let context: AdapterContext;

beforeAll(async () => {
  pawapay = await PawapayStandIn.start();
  context = await newContext(await openTables(), { apiToken: pawapay.token });
});
afterAll(() => pawapay.server.stop());

function rail(changes: Partial<PawapayOptions> = {}) {
  const providers = { KES: 'MPESA_KEN', UGX: 'MTN_MOMO_UGA', ZMW: 'MTN_MOMO_ZMB' };
  const baseUrl = pawapay.server.url;
  return createAdapter(
    { baseUrl, product: 'remittances', providers, timeoutSeconds: 30, ...changes },
    context,
  );
}

async function sent(changes: Partial<PaymentRequest> = {}) {
  const request = samplePayment(changes);
  expect(await rail().send(request)).toMatchObject({ kind: 'pending' });
  return { request, payment: pawapay.paymentsFor(request.transferId)[0]! };
}

const wallet = (phone: string, name = 'Grace Wanjiru') => ({ type: 'mobile_money' as const, name, phone });

describe.each(['payouts', 'remittances'] as const)('on %s', (product) => {
  const failing = new Set<string>();
  const harness: RailHarness = {
    adapter: () => rail({ product }),
    arrange(scenario) {
      const request = samplePayment();
      if (scenario === 'refused') failing.add(request.key);
      if (scenario === 'reply_lost') pawapay.faults.push((answer) => (answer(), 'drop'));
      return request;
    },
    advance: ({ key, transferId }) =>
      pawapay.finish(transferId, failing.has(key) ? 'RECIPIENT_NOT_FOUND' : undefined),
    timesPaid: ({ transferId }) =>
      pawapay.paymentsFor(transferId).filter(({ status }) => status === 'COMPLETED').length,
    grantsRecalls: true,
  };
  for (const check of railChecks) test(check.name, () => check.run(harness));
});

describe('a request', () => {
  test.each([
    ['138280.00', 'KES', '+254712345678', '138280'],
    ['4000000', 'UGX', '+256772123456', '4000000'],
    ['100.50', 'ZMW', '+260763456789', '100.5'],
  ])('pays %s %s exactly', async (amount, currency, phone, expected) => {
    const { request, payment } = await sent({
      receive: parseMoney({ amount, currency }),
      beneficiary: wallet(phone),
    });
    pawapay.finish(request.transferId);
    expect(payment.request.amount).toBe(expected);
    expect(await rail().status(request)).toEqual({ kind: 'done', ref: payment.id });
  });

  test('is refused, not rounded, where the provider pays whole units', async () => {
    const request = samplePayment({ receive: parseMoney({ amount: '138286.64', currency: 'KES' }) });
    expect(await rail().send(request)).toMatchObject({ kind: 'refused', code: 'invalid_amount' });
    expect(pawapay.paymentsFor(request.transferId)).toEqual([]);
  });

  test.each([
    ['Mary Grace  Wanjiru', 'Mary Grace', 'Wanjiru'],
    ['Wanjiru', 'Wanjiru', 'Wanjiru'],
    [`${'A'.repeat(70)} "O'Neil"`, 'A'.repeat(64), '"O\'Neil"'],
  ])('names the beneficiary %s in two parts', async (name, firstName, lastName) => {
    const { payment } = await sent({ beneficiary: wallet('+254712345678', name) });
    expect(payment.request.recipient).toMatchObject({ recipientDetails: { firstName, lastName } });
  });

  test("gives a purpose and a source as pawaPay's codes, or as OTHER", async () => {
    const { payment } = await sent({ purpose: 'family support', sourceOfFunds: 'sold a goat' });
    expect(payment.request).toMatchObject({
      sender: { transactionDetails: { purposeOfFunds: 'FAMILY_SUPPORT', sourceOfFunds: 'OTHER' } },
    });
  });

  test("gives the sender's date of birth", async () => {
    const { payment } = await sent({ sender: { ...samplePayment().sender, dateOfBirth: '1990-04-30' } });
    expect(payment.request).toMatchObject({ sender: { senderDetails: { dateOfBirth: '1990-04-30' } } });
  });

  test("prefers the beneficiary's own provider", async () => {
    const request = samplePayment({ beneficiary: { ...wallet('+254712345678'), provider: 'mpesa_ken' } });
    expect(await rail({ providers: { KES: 'OTHER_KEN' } }).send(request)).toMatchObject({ kind: 'pending' });
  });

  test("is not made for a remittance without the sender's details", async () => {
    const request = samplePayment({ sender: { name: 'Amina Otieno' } });
    expect(await rail().send(request)).toMatchObject({ kind: 'refused', code: 'rail_refused' });
  });

  test('stays with the product that it began on when the props change', async () => {
    const { request } = await sent();
    const changed = rail({ product: 'payouts' });
    expect(await changed.status(request)).toMatchObject({ kind: 'pending' });
    await changed.send(request);
    expect(pawapay.paymentsFor(request.transferId)).toHaveLength(1);
  });
});

describe("a remittance's details", () => {
  test.each([
    ['138.9606036', '138.96'],
    ['3988.425', '3988.42'],
    ['129.996', '130'],
    ['0.2118444512', '0.211844'],
  ])('report the rate %s as %s', async (rate, buyFxRate) => {
    const request = samplePayment({ rate });
    await rail().send(request);
    expect(pawapay.paymentsFor(request.transferId)[0]!.request).toMatchObject({
      sender: { transactionDetails: { buyFxRate } },
    });
  });

  test('are refused at acceptance if a number is longer than pawaPay takes', () => {
    const { sender } = samplePayment();
    const identification = { type: 'PASSPORT', number: '1'.repeat(65) };
    expect(rail().checkDetails!(samplePayment({ sender: { ...sender, identification } }))).toMatchObject({
      field: 'holder.identification.number',
    });
    const address = { ...sender.address!, postalCode: '1'.repeat(65) };
    expect(rail().checkDetails!(samplePayment({ sender: { ...sender, address } }))).toMatchObject({
      field: 'holder.address.postalCode',
    });
  });
});

describe('an answer', () => {
  test('does not bind a rejection to the key, since pawaPay may accept the same id later', async () => {
    const request = samplePayment();
    pawapay.faults.push(() => rejected('PAWAPAY_WALLET_OUT_OF_FUNDS'));
    expect(await rail().send(request)).toEqual({
      kind: 'refused',
      code: 'rail_unavailable',
      boundToKey: false,
    });
    expect(await rail().recall(request)).toEqual({ kind: 'not_found' });
    expect(await rail().send(request)).toMatchObject({ kind: 'pending' });
  });

  test.each([
    ['RECIPIENT_NOT_FOUND', 'account_not_found'],
    ['WALLET_LIMIT_REACHED', 'beneficiary_limit'],
    ['UNSPECIFIED_FAILURE', 'rail_refused'],
  ])('binds the failure %s to the key as %s', async (failureCode, code) => {
    const { request } = await sent();
    pawapay.finish(request.transferId, failureCode);
    expect(await rail().status(request)).toMatchObject({ kind: 'refused', code, boundToKey: true });
  });

  test.each<[string, Reply]>([
    ['HTTP 500', rejected('UNKNOWN_ERROR', 500)],
    ['UNKNOWN_ERROR under HTTP 200', rejected('UNKNOWN_ERROR')],
    ['a bad token', rejected('AUTHENTICATION_ERROR', 403)],
    ["a proxy's 400", { status: 400, body: '<html>' }],
    ["a proxy's 404", { status: 404, body: { status: 'NOT_FOUND' } }],
    [
      'an unknown status',
      { body: { status: 'FOUND', data: { status: 'REVERSED', amount: '1', currency: 'KES' } } },
    ],
  ])('is unknown after %s, and quotes no phone number', async (_, reply) => {
    for (const question of ['send', 'status', 'recall'] as const) {
      pawapay.faults.push(() => reply);
      await expect(rail()[question](samplePayment())).rejects.toThrow(
        /^pawaPay gave no usable answer(?!.*2547)/,
      );
    }
  });

  test('needs a person when the payment failed with UNKNOWN_ERROR', async () => {
    const { request } = await sent();
    pawapay.finish(request.transferId, 'UNKNOWN_ERROR');
    for (const question of ['send', 'status', 'recall'] as const)
      expect(await rail()[question](request)).toMatchObject({ kind: 'pending', unclear: 'unknown_to_rail' });
  });

  test('is not done when pawaPay paid another amount', async () => {
    const { request, payment } = await sent();
    Object.assign(payment, { status: 'COMPLETED', request: { ...payment.request, amount: '13828' } });
    expect(await rail().status(request)).toMatchObject({ kind: 'pending', unclear: 'paid_another_amount' });
  });

  test('is given up on when pawaPay hangs', async () => {
    const silent = await PawapayStandIn.start();
    silent.faults.push(() => 'hang');
    const sending = rail({ baseUrl: silent.server.url, timeoutSeconds: 0.2 }).send(samplePayment());
    await expect(sending).rejects.toThrow('timed out');
    await silent.server.stop();
  });
});

describe('a recall', () => {
  test('is pending until the cancelled payment has failed', async () => {
    const { request } = await sent();
    expect(await rail().recall(request)).toMatchObject({ kind: 'pending' });
    pawapay.finish(request.transferId);
    expect(await rail().recall(request)).toMatchObject({
      kind: 'refused',
      code: 'recalled',
      boundToKey: true,
    });
  });

  test('ends in done when the payment leaves the queue just before the cancellation', async () => {
    const { request, payment } = await sent();
    pawapay.faults.push(
      (answer) => answer(),
      (answer) => ((payment.status = 'PROCESSING'), answer()),
    );
    expect(await rail().recall(request)).toMatchObject({ kind: 'pending' });
    pawapay.finish(request.transferId);
    expect(await rail().recall(request)).toMatchObject({ kind: 'done' });
  });
});

describe('a callback', () => {
  const url = 'https://api.example.com/live/v1/callbacks/mpesa';

  test.each([
    ['der', '512'],
    ['ieee-p1363', '256'],
  ] as const)('names its transfer when signed as %s over SHA-%s', async (dsaEncoding, digest) => {
    const { request, payment } = await sent();
    const callback = pawapay.callback(url, payment, { dsaEncoding, digest });
    expect(await rail().readCallback!(callback)).toEqual([request.transferId]);
  });

  test("names no transfer when it is about another system's payment", async () => {
    const { payment } = await sent();
    const request = { ...payment.request, remittanceId: 'f4401bd2-1568-4140-bf2d-eb77d2b2b639' };
    expect(await rail().readCallback!(pawapay.callback(url, { ...payment, request }))).toEqual([]);
  });

  test('is refused unless pawaPay signed this very request lately', async () => {
    const { payment } = await sent();
    const good = pawapay.callback(url, payment);
    const other = pawapay.callback(url, { ...payment, status: 'FAILED' });
    const { signature, ...unsigned } = good.headers;
    const bad: Record<string, Callback> = {
      unsigned: { ...good, headers: unsigned },
      otherBody: { ...good, body: other.body },
      otherBodyAndDigest: { ...other, headers: { ...other.headers, signature } },
      otherUrl: { ...good, url: `${url}2` },
      otherKey: new PawapayStandIn().callback(url, payment),
      bodyNotCovered: pawapay.callback(url, payment, { omit: 'content-digest' }),
      old: pawapay.callback(url, payment, { ageSeconds: 3600 }),
      garbled: { ...good, headers: { ...good.headers, 'signature-input': '((' } },
    };
    const adapter = rail();
    const before = pawapay.keyRequests;
    for (const [flaw, callback] of Object.entries(bad)) {
      const outcome = await adapter.readCallback!(callback).catch((error: Error) => error.name);
      expect([flaw, outcome]).toEqual([flaw, 'UntrustedInput']);
    }
    expect(pawapay.keyRequests - before).toBe(1);
  });

  test('is not blamed when the public keys cannot be fetched', async () => {
    const { payment } = await sent();
    pawapay.faults.push(() => ({ status: 503 }));
    await expect(rail().readCallback!(pawapay.callback(url, payment))).rejects.toMatchObject({
      name: 'Error',
    });
  });
});
