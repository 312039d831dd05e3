// Other requests, and time, come between asking and approving. What is committed is what was shown, or nothing is.
// It uses only the HTTP API. APPROVAL_SEEDS=20 plays more sequences.
import { camt053 } from '../partners/sepa/bank-files';
import { randomBytes, randomUUID } from 'node:crypto';
import { Random } from '../../lib/testing/faults/random';
import { entries, eur, transferBody } from '../api/world';
import { type Controlled, openControlled } from './world';

const SEEDS = Number(process.env.APPROVAL_SEEDS ?? 1);
const HOUR_MS = 3_600_000;
const JOURNALS = '/v1/ledger/journals';
const FLOAT = 'asset.float.bank.EUR';
const CONTROLS = {
  approvalThresholds: { deposits: { EUR: '1000000' }, withdrawals: { EUR: '100' }, batches: { EUR: '1' } },
  limits: { perTransfer: { EUR: '5000' }, perDay: { EUR: '10000' } },
};
const OVER = '1000000.01';

type Shown = { summary: string; risk: string | null; journals: { entries: Record<string, string>[] }[] };

interface Round<State = unknown> {
  id: string;
  /** What others may do while it waits. */
  meddling: (() => Promise<unknown>)[];
  /** All that it can change beside the ledger. */
  read(): Promise<State>;
  /** Throws if an approval went from `before` to `after` in a way that was not shown. */
  check(shown: Shown, before: State, after: State): unknown;
}

const round = <State>(given: Round<State>) => given as Round;
const customer = (id: string) => `liability.customer.${id}.EUR`;
const plain = (text: string) => text.replace(/(\d),(\d)/g, '$1$2');

async function approve(api: Controlled, id: string) {
  const first = await api.approve(id);
  if (first.body.code !== 'confirmation_required') return first;
  return api.approver.call('POST', `/v1/approvals/${id}/approve`, { note: 'Checked', confirmRepeat: true });
}

/** Another request, with its own approval if it needs one. */
async function also(api: Controlled, method: string, target: string, body?: object) {
  const reply = await api.operator.call(method, target, body);
  const done = reply.body.approvalId ? await approve(api, reply.body.approvalId) : reply;
  await api.runSagas();
  return done.body;
}

async function importCredit(api: Controlled, amount: string, references: string[], bookedOn?: string) {
  const importer = await api.operatorNamed(`importer-${randomBytes(4).toString('hex')}`);
  const bankRef = randomUUID().slice(0, 8);
  const credit = {
    amount: amount.includes('.') ? amount : `${amount}.00`,
    bankRef,
    remittance: references[0],
  };
  const { statements } = await api.upload(camt053([credit], { id: bankRef, day: bookedOn }), importer);
  return { caseId: statements[0].breaks[0]?.caseId, bankRef };
}

const openCases = async (api: Controlled): Promise<string[]> =>
  (await api.operator.pages('/v1/cases?status=open')).flat().map(({ id }) => id);

const withdraw = (api: Controlled, account: string, amount: string) =>
  also(api, 'POST', `/v1/accounts/${account}/withdrawals`, { amount: eur(amount), reference: randomUUID() });

const onlyJournals = {
  read: async () => undefined,
  check: ({ journals }: Shown) => expect(journals).not.toEqual([]),
};

const KINDS: Record<string, (api: Controlled) => Promise<Round>> = {
  async 'manual journal'(api) {
    const account = await api.fundedAccount('100');
    const fee = { entries: entries(customer(account), 'expense.write_off.EUR', '60'), note: 'Fee' };
    const id = await api.ask('POST', JOURNALS, fee);
    return {
      id,
      meddling: [() => withdraw(api, account, '50'), () => also(api, 'POST', JOURNALS, fee)],
      ...onlyJournals,
    };
  },

  async reversal(api) {
    const account = await api.newAccount();
    const undo = { reverses: (await api.deposit(account, '100')).body.id, note: 'In error' };
    const id = await api.ask('POST', JOURNALS, undo);
    return {
      id,
      meddling: [() => also(api, 'POST', JOURNALS, undo), () => withdraw(api, account, '1')],
      ...onlyJournals,
    };
  },

  async deposit(api) {
    const account = await api.newAccount();
    const { fundingReference } = await api.operator.get(`/v1/accounts/${account}`);
    // With a cent counted, a deposit of the whole threshold waits, while an importer may book the same alone.
    await api.deposit(account, '0.01');
    const today = () => new Date(api.clock.now()).toISOString().slice(0, 10);
    return round({
      id: (await api.deposit(account, '1000000.00')).body.approvalId,
      meddling: [() => importCredit(api, '1000000.00', [fundingReference], today())],
      read: () => openCases(api),
      check: ({ risk }, before, after) => risk ?? expect(after).toEqual(before),
    });
  },

  async withdrawal(api) {
    const account = await api.fundedAccount('500');
    const id = await api.ask('POST', `/v1/accounts/${account}/withdrawals`, {
      amount: eur('400'),
      reference: 'out',
    });
    return {
      id,
      meddling: [() => withdraw(api, account, '101'), () => api.deposit(account, '5')],
      ...onlyJournals,
    };
  },

  async return(api) {
    const { id: transferId, receive } = await api.transfer();
    const path = `/v1/transfers/${transferId}/returns`;
    const id = await api.ask('POST', path, { amount: { ...receive, amount: '1.00' }, reason: 'Closed' });
    return {
      id,
      meddling: [() => also(api, 'POST', path, { amount: receive, reason: 'Closed' })],
      ...onlyJournals,
    };
  },

  async "a stuck transfer's action"(api) {
    const { id: transferId } = await api.transfer({ simulate: 'payout_unknown' });
    let transfer;
    do {
      api.clock.advance(600_000);
      transfer = await api.aMinuteLater(transferId);
    } while (!transfer.caseId);
    const path = `/v1/cases/${transfer.caseId}/actions`;
    const meddling = [
      () => also(api, 'POST', `/v1/sandbox/transfers/${transferId}/actions`, { action: 'heal' }),
      () => also(api, 'POST', path, { action: 'confirm_paid', note: 'By phone' }),
    ];
    return {
      id: await api.ask('POST', path, { action: 'write_off', note: 'No word' }),
      meddling,
      ...onlyJournals,
    };
  },

  async allocation(api) {
    const accountId = await api.newAccount();
    const { caseId, bankRef } = await importCredit(api, OVER, ['Thanks']);
    const id = await api.ask('POST', `/v1/cases/${caseId}/actions`, {
      action: 'allocate',
      accountId,
      note: 'Theirs',
    });
    const bookByHand = () =>
      also(api, 'POST', `/v1/accounts/${accountId}/deposits`, { amount: eur(OVER), reference: bankRef });
    return { id, meddling: [bookByHand], ...onlyJournals };
  },

  async key(api) {
    const name = `feed-${randomBytes(4).toString('hex')}`;
    const expiresAt = new Date(api.clock.now() + HOUR_MS).toISOString();
    return round<Record<string, string>[]>({
      id: await api.ask('POST', '/v1/keys', { role: 'operator', name, scopes: ['rates'], expiresAt }),
      meddling: [async () => api.clock.advance(HOUR_MS)],
      read: async () => (await api.operator.pages('/v1/keys')).flat().filter((key) => key.name === name),
      check({ summary }, _before, after) {
        expect(after).toMatchObject([{ scopes: ['rates'], expiresAt }]);
        expect(summary).toContain(`scopes rates, which expires at ${expiresAt}`);
      },
    });
  },

  async 'forced rate'(api) {
    const read = async (): Promise<Record<string, string>[]> => (await api.operator.get('/v1/rates')).rates;
    const moved = async (to: string, by: number) => {
      const { rate } = (await read()).find((each) => each.from === 'EUR' && each.to === to)!;
      return { from: 'EUR', to, rate: by === 1 ? rate : (Number(rate) * by).toFixed(2) };
    };
    const nudge = (to: string) => async () =>
      api.operator.ok('PUT', '/v1/rates', { rates: [await moved(to, 0.999)] });
    return round({
      id: await api.ask('PUT', '/v1/rates', {
        rates: [await moved('KES', 1.07), await moved('UGX', 1)],
        force: true,
      }),
      meddling: [nudge('KES'), nudge('UGX')],
      read,
      check({ summary }, before, after) {
        const changes = after.flatMap(({ from, to, rate }, at) =>
          rate === before[at]!.rate ? [] : [`${from}/${to} to ${rate} from ${before[at]!.rate}`],
        );
        expect(changes).toEqual(summary.match(/\w+\/\w+ to [\d.]+ from [\d.]+/g));
      },
    });
  },

  async 'raised limit'(api) {
    const path = `/v1/accounts/${await api.newAccount()}/limits`;
    const lockDown = () => api.operator.ok('PATCH', path, { perTransfer: eur('1'), note: 'Fraud' });
    return round({
      id: await api.ask('PATCH', path, {
        perDay: eur('10001'),
        perTransfer: null,
        perMonth: null,
        note: 'Payroll',
      }),
      meddling: [lockDown],
      read: async () => (await api.operator.get(path)) as Record<string, { limit?: { amount: string } }>,
      check({ summary }, before, after) {
        const changedFrom = ['perTransfer', 'perDay']
          .filter((name) => after[name]!.limit!.amount !== before[name]!.limit!.amount)
          .map((name) => `from EUR ${before[name]!.limit!.amount}`);
        expect(changedFrom).toEqual(plain(summary).match(/from EUR \d+\.\d\d/g));
      },
    });
  },

  async "month's close"(api) {
    const capital = () =>
      also(api, 'POST', JOURNALS, {
        entries: entries(FLOAT, 'equity.capital.EUR', '1'),
        note: 'Capital',
        effectiveOn: '2026-02-10',
      });
    const openCase = () => importCredit(api, `${api.clock.now() % 1000}.01`, ['Unknown'], '2026-02-11');
    await capital();
    await openCase();
    const path = '/v1/ledger/months/2026-02';
    const id = await api.ask('POST', `${path}/close`, { note: 'February', accept: ['statement_cases'] });
    const { figures } = await api.operator.get(path);
    return round({
      id,
      meddling: [openCase, capital],
      read: async () => ({ month: await api.operator.get(path), cases: await openCases(api) }),
      check({ summary }, _before, { month, cases }) {
        expect(cases.sort()).toEqual(summary.match(/case_\w+/g)!.sort());
        expect(month).toMatchObject({ status: 'closed', figures: { trialBalance: figures.trialBalance } });
      },
    });
  },

  async erasure(api) {
    const path = `/v1/accounts/${await api.newAccount()}`;
    const reopen = () => also(api, 'PATCH', path, { status: 'active' });
    await api.operator.post(`${path}/close`);
    return round({
      id: await api.ask('POST', `${path}/erase`, {}),
      meddling: [() => reopen().then(() => also(api, 'POST', `${path}/close`)), reopen],
      read: () => api.operator.get(path),
      check({ summary }, before, after) {
        expect(summary).toContain(`closed at ${before.closedAt}`);
        expect(after.holder).toEqual({ name: '[erased]' });
      },
    });
  },

  async batch(api) {
    const accountId = await api.fundedAccount('1000');
    const rowOf = (worker: number) => ({
      beneficiary: { type: 'mobile_money', name: `Worker ${worker}`, phone: `+25471230000${worker}` },
      amount: '1000.00',
    });
    async function submit(name: string, workers: number[]) {
      const { id } = await api.client.post('/v1/batches', {
        accountId,
        name,
        amountsIn: 'KES',
        receiveCurrency: 'KES',
      });
      await api.client.post(`/v1/batches/${id}/rows`, { rows: workers.map(rowOf) });
      const { version, rowCount } = await api.client.get(`/v1/batches/${id}/preview`);
      const { body } = await api.client.call('POST', `/v1/batches/${id}/submit`, {
        version,
        rowCount,
        repeats: 'skip',
      });
      return { path: `/v1/batches/${id}`, approvalId: body.approvalId };
    }
    const first = await submit('First', [1, 2, 3]);
    await approve(api, first.approvalId);
    const second = await submit('Second', [1, 2, 3, 4]);
    const spend = () => api.client.call('POST', '/v1/transfers', transferBody(accountId)).then(api.runSagas);
    return round({
      id: second.approvalId,
      meddling: [() => api.client.post(`${first.path}/cancel`), spend],
      read: async () => (await api.client.get(second.path)).queued,
      check: ({ summary }, _before, queued) =>
        expect(queued).toBe(Number(/Send (\d+) row/.exec(summary)![1])),
    });
  },
};

const minor = (amount: string) => BigInt(amount.replace('.', ''));

/** Debits less credits, with customers summed as in the trial balance, and without the accounts that come to zero. */
function netOf(lines: [account: string, minor: bigint][]) {
  const nets = new Map<string, bigint>();
  for (const [account, amount] of lines) {
    const name = account.replace(/\.acc_\w+/, '');
    nets.set(name, (nets.get(name) ?? 0n) + amount);
  }
  return Object.fromEntries([...nets].filter(([, net]) => net !== 0n).map(([name, net]) => [name, `${net}`]));
}

async function ledgerOf(api: Controlled, sign: bigint): Promise<[string, bigint][]> {
  const { accounts } = await api.operator.get('/v1/ledger/trial-balance');
  return accounts.map(({ account, balance }: Record<string, string>) => [account, sign * minor(balance!)]);
}

/** Gives whether it was approved. */
async function play(api: Controlled, kind: string, meddle: (asked: Round) => Promise<unknown>) {
  const asked = await KINDS[kind]!(api);
  const shown: Shown = await api.approver.get(`/v1/approvals/${asked.id}`);
  await meddle(asked);
  const [ledger, before] = [await ledgerOf(api, -1n), await asked.read()];

  const { status } = await approve(api, asked.id);
  await api.runSagas();

  const [posted, after] = [netOf([...ledger, ...(await ledgerOf(api, 1n))]), await asked.read()];
  if (status !== 200) {
    expect(status).toBeLessThan(500);
    expect([posted, after]).toEqual([{}, before]);
    await api.reject(asked.id);
    return false;
  }
  const lines = shown.journals.flatMap((journal) => journal.entries);
  expect(posted).toEqual(
    netOf(
      lines.map(({ account, direction, amount }) => [
        account!,
        (direction === 'debit' ? 1n : -1n) * minor(amount!),
      ]),
    ),
  );
  asked.check(shown, before, after);
  return true;
}

const open = () => openControlled(CONTROLS, { config: { retentionDays: 0 } });
let shared: Controlled;
beforeAll(async () => void (shared = await open()));

describe.each(Object.keys(KINDS))('%s', (kind) => {
  // A month closes once.
  const stack = () => (kind === "month's close" ? open() : Promise.resolve(shared));

  test('is carried out as shown if nothing comes between', async () => {
    expect(await play(await stack(), kind, async () => undefined)).toBe(true);
  });

  test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
    'is carried out as shown, or not at all, whatever comes between (seed %i)',
    async (seed) => {
      const random = new Random(seed);
      // Each of the kind's own disturbances leads a sequence once.
      for (let lead = 0, count = 1; lead < count; lead++) {
        const api = await stack();
        await play(api, kind, async ({ meddling }) => {
          count = meddling.length;
          const wait = async () => api.clock.advance(random.pick([1, 5, 11]) * HOUR_MS);
          const any = [wait, wait, () => api.fundedAccount('1'), ...(seed > 1 ? meddling : [])];
          for (const step of [random.pick(any), meddling[lead]!, random.pick(any)]) await step();
        });
      }
    },
  );
});
