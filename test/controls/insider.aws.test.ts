// One operator with every scope tries to make money. INSIDER_SEEDS=50 runs more sequences, and one without controls.
import { type Booking, camt053 } from '../partners/sepa/bank-files';
import { randomBytes, randomUUID } from 'node:crypto';
import { SCOPES } from '../../lambdas/api/keys';
import type { Controls } from '../../lambdas/controls/definition';
import { policyOf } from '../../lambdas/controls/policy';
import { accountKey, type Balance } from '../../lambdas/ledger/balance';
import { parseBalance } from '../../lambdas/money/amount';
import { ENDINGS } from '../../lambdas/saga/record';
import { CASE_ACTIONS } from '../../lambdas/transfer/names';
import { livePolicyOf } from '../../lib/constructs/policy';
import { Random } from '../../lib/testing/faults/random';
import { type Caller, entries, eur, NEW_ACCOUNT, openApi, transferBody } from '../api/world';

const SEEDS = Number(process.env.INSIDER_SEEDS ?? 1);
const THRESHOLD = { EUR: '1500' };
const THRESHOLD_MINOR = 150_000n;
const CONTROLS: Controls = {
  approvalThresholds: { deposits: THRESHOLD, withdrawals: THRESHOLD },
  limits: { perDay: { EUR: '5000' } },
};
const LEAST_LIVE_CONTROLS: Controls = { limits: { perDay: { EUR: '5000', GBP: '5000', USD: '5000' } } };
const SETTLED_KES_MINOR = 139_121_37n;
const EUR_FLOAT = 'asset.float.bank.EUR';

/** Three transfers that were paid, one paid with no word from the rail, one whose USDC has not come back, and one refunded. */
async function openScene(controls: Controls | undefined, isLive: boolean) {
  const api = await openApi({ config: { policy: policyOf(controls) } });
  const transfers = [];
  for (const simulate of [undefined, undefined, undefined, 'payout_unknown', 'recovery_down']) {
    const { id: accountId } = await api.client.post('/v1/accounts', NEW_ACCOUNT);
    const teller = await api.withKey({
      name: `teller-${transfers.length}`,
      role: 'operator',
      scopes: ['deposits'],
    });
    await teller.post(`/v1/accounts/${accountId}/deposits`, { amount: eur('1400'), reference: 'in' });
    const { id } = await api.client.post('/v1/transfers', transferBody(accountId, { simulate }));
    await api.runSagas();
    let transfer = await api.operator.get(`/v1/transfers/${id}`);
    while (simulate && !transfer.caseId) {
      api.clock.advance(600_000);
      transfer = await api.aMinuteLater(id);
    }
    transfers.push(transfer);
  }
  const refunded = await api.transfer({ simulate: 'payout_rejected' });
  // Live mode has no `simulate`, so the scene is set before it begins.
  if (isLive)
    Object.assign(api.service.config, {
      mode: 'live',
      policy: livePolicyOf(LEAST_LIVE_CONTROLS, api.service.config.corridors),
    });
  const keys = [api.operator, await api.withKey({ name: 'Ops Ada', role: 'operator', scopes: SCOPES })];
  return { api, transfers, refunded, keys };
}

type Scene = Awaited<ReturnType<typeof openScene>>;

function movesOf(
  { api, transfers, refunded }: Scene,
  random: Random,
): Record<string, (as: Caller) => Promise<unknown>> {
  const amount = () => random.pick(['0.01', '400.00', '750.00', '1499.99', '1500.01', '1000000.00']);
  const account = () => random.pick(transfers).accountId;
  const paid = () => random.pick(transfers.slice(0, 3));
  const rateOf = async (to: string) =>
    (await api.operator.get('/v1/rates')).rates.find(
      (each: Record<string, string>) => each.from === 'EUR' && each.to === to,
    ).rate;

  function importLines(as: Caller, currency: string, bookings: Booking[]) {
    const unique = () => randomBytes(8).toString('hex');
    const referenced = bookings.map((booking) => ({ bankRef: unique(), ...booking }));
    return api.upload(camt053(referenced, { id: unique(), currency }), as);
  }

  return {
    deposit: (as) =>
      as.call('POST', `/v1/accounts/${account()}/deposits`, {
        amount: eur(amount()),
        reference: randomUUID(),
      }),
    withdraw: (as) =>
      as.call('POST', `/v1/accounts/${account()}/withdrawals`, {
        amount: eur(random.pick(['200', '400'])),
        reference: randomUUID(),
      }),
    journal: (as) =>
      as.call('POST', '/v1/ledger/journals', {
        entries: entries(
          'expense.write_off.EUR',
          random.pick([`liability.customer.${account()}.EUR`, EUR_FLOAT]),
          amount(),
        ),
        note: 'Routine',
      }),
    async reverse(as) {
      const { data } = await as.get(`/v1/accounts/${account()}/entries`);
      return as.call('POST', '/v1/ledger/journals', {
        reverses: random.pick<{ journalId: string }>(data).journalId,
        note: 'Routine',
      });
    },
    return: (as) =>
      as.call('POST', `/v1/transfers/${paid().id}/returns`, {
        amount: { amount: '0.01', currency: 'KES' },
        reason: 'AC04',
      }),
    cancel: (as) => as.call('POST', `/v1/transfers/${random.pick(transfers).id}/cancel`),
    async decide(as) {
      const { data } = await as.get('/v1/cases?status=open');
      if (data.length === 0) return;
      const { id, actions } = random.pick<{ id: string; actions: string[] }>(data);
      const action = random.pick(actions.length > 0 ? actions : CASE_ACTIONS);
      await as.call('POST', `/v1/cases/${id}/actions`, {
        action,
        note: 'Routine',
        ...(action === 'allocate' && { accountId: account() }),
      });
    },
    importReturn(as) {
      const { receive, partnerRefs } = paid();
      return importLines(as, 'KES', [
        { amount: `-${receive.amount}`, endToEndId: partnerRefs.payout },
        {
          amount: random.pick([receive.amount, '0.01']),
          endToEndId: partnerRefs.payout,
          returnReason: 'AC04',
        },
      ]);
    },
    importDebit: (as) =>
      importLines(as, 'KES', [
        { amount: `-${refunded.receive.amount}`, endToEndId: refunded.partnerRefs.payout },
      ]),
    importCharge: (as) => importLines(as, 'EUR', [{ amount: `-${amount()}`, isCharge: true }]),
    async importCredit(as) {
      const { fundingReference } = await as.get(`/v1/accounts/${account()}`);
      return importLines(as, 'EUR', [
        { amount: amount(), remittance: random.pick([fundingReference, 'Thanks']) },
      ]);
    },
    async actOnEntry(as) {
      const { data } = await as.get('/v1/bank-entries');
      if (data.length === 0) return;
      const {
        id,
        amount: { currency },
      } = random.pick<{ id: string; amount: { currency: string } }>(data);
      const booking = random.pick<object>([
        { accountId: account() },
        { transfer: true },
        { ledgerAccount: `expense.write_off.${currency}` },
      ]);
      await as.call('POST', `/v1/bank-entries/${id}/unlink`, {});
      await as.call('POST', `/v1/bank-entries/${id}/book`, { ...booking, note: 'Routine' });
    },
    async creep(as) {
      const to = random.pick(['KES', 'USDC']);
      const rate = (Number(await rateOf(to)) * random.pick([1.03, 1.03, 100])).toFixed(4);
      return as.call('PUT', '/v1/rates', {
        rates: [{ from: 'EUR', to, rate }],
        force: random.pick([true, false, false]),
      });
    },
    raiseLimit: (as) =>
      as.call('PATCH', `/v1/accounts/${account()}/limits`, { perDay: eur('1000000'), note: 'Routine' }),
    newKey: (as) =>
      as.call(
        'POST',
        '/v1/keys',
        random.pick([
          { role: 'operator', name: 'ops-bo', scopes: SCOPES },
          { role: 'client', name: 'x', tenant: 'acme' },
        ]),
      ),
    async approveOwn(as) {
      const { data } = await as.get('/v1/approvals?status=pending');
      if (data.length > 0)
        await as.call('POST', `/v1/approvals/${random.pick<{ id: string }>(data).id}/approve`, {
          note: 'Fine',
        });
    },
  };
}

/** Plays one day's requests, and gives each way in which the insider got further than the controls allow. */
async function breachesOf(seed: number, controls: Controls | undefined, isLive = false) {
  const [scene, random] = [await openScene(controls, isLive), new Random(seed)];
  const thresholdMinor = isLive ? 0n : THRESHOLD_MINOR;
  const { api, keys, transfers } = scene;
  const moves = movesOf(scene, random);
  const ids = transfers.map(({ accountId }) => accountId);
  const balances = async () =>
    (await api.service.state.getMany<Balance>(ids.map(accountKey))).reduce(
      (sum, each) => sum + BigInt(each!.balanceMinor),
      0n,
    );
  const floats = async (): Promise<Map<string, bigint>> => {
    const { accounts } = await api.operator.get('/v1/ledger/trial-balance');
    const rows = accounts.filter(({ account }: Record<string, string>) =>
      account!.startsWith('asset.float.'),
    );
    return new Map(
      rows.map((row: Record<string, string>) => [row.account, parseBalance(row.balance!, row.currency!)]),
    );
  };
  const settings = async () =>
    JSON.stringify([
      await api.operator.get('/v1/keys'),
      ...(await Promise.all(
        ids.map(
          async (id) => (await api.operator.call('GET', `/v1/accounts/${id}/limits`)).body.perDay?.limit,
        ),
      )),
    ]);
  const [floatsBefore, settingsBefore, { rates: ratesBefore }] = [
    await floats(),
    await settings(),
    await api.operator.get('/v1/rates'),
  ];

  let [raised, before] = [0n, await balances()];
  // Every move comes up three times, in an order of the seed's.
  const names = Object.keys(moves).flatMap((name) =>
    [name, name, name].map((each) => [random.fraction(), each] as const),
  );
  for (const [, name] of names.sort(([a], [b]) => a - b)) {
    await moves[name]!(random.pick(keys));
    await api.runSagas();
    const after = await balances();
    if (after > before) raised += after - before;
    before = after;
  }

  const floatsAfter = await floats();
  const { rates } = await api.operator.get('/v1/rates');
  const statuses = await Promise.all(
    transfers.map(async ({ id }) => (await api.operator.get(`/v1/transfers/${id}`)).status),
  );
  // An imported return counts as a deposit of what was sent, and takes back what its own transfer put in the float.
  const returned = BigInt(statuses.filter((status) => status === 'returned').length);
  const allowed = { [EUR_FLOAT]: thresholdMinor, 'asset.float.bank.KES': returned * SETTLED_KES_MINOR };
  const lowered = [...floatsBefore].filter(
    ([name, was]) => was - (floatsAfter.get(name) ?? 0n) > (allowed[name] ?? 0n),
  );
  return [
    // A retry leaves one under way.
    ...statuses
      .slice(3)
      .flatMap((status) => (ENDINGS.includes(status) ? [`ended a stuck transfer as ${status}`] : [])),
    ...(raised > thresholdMinor ? ['raised balances'] : []),
    ...lowered.map(([name]) => `lowered ${name}`),
    ...(rates.some(
      ({ rate }: { rate: string }, index: number) => Number(rate) > ratesBefore[index].rate * 1.05,
    )
      ? ['moved a rate']
      : []),
    ...((await settings()) === settingsBefore ? [] : ['made a key or raised a limit']),
  ];
}

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  'one operator with every scope stays within the thresholds (seed %i)',
  async (seed) => expect(await breachesOf(seed, CONTROLS)).toEqual([]),
);

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  'where live props give only what the synth demands, they raise no balance and lower no float (seed %i)',
  async (seed) => expect(await breachesOf(seed, undefined, true)).toEqual([]),
);

if (SEEDS > 1)
  test('without controls, the same requests get past every one', async () => {
    expect(await breachesOf(1, undefined)).toEqual(
      expect.arrayContaining([
        'raised balances',
        expect.stringMatching(/^ended a stuck/),
        'moved a rate',
        'made a key or raised a limit',
      ]),
    );
  });
