import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DayDigest } from '../../lambdas/ledger/seals/digest';
import { hashOf } from '../../lambdas/ledger/seals/seal';
import { journalKey, type StoredJournal } from '../../lambdas/ledger/stored-journal';
import { TrialBalance } from '../../lambdas/ledger/trial-balance';
import { addDays } from '../../lambdas/time/dates';
import { journalsTable, postMany, sealAt, treasuryJournal } from '../ledger/history';
import { cli, folder, saved } from './run';
import { openWorld, type World } from './world';

const DAY = '2026-03-02';
const ONE_DAY = `--from ${DAY} --to ${DAY}`;

let world: World;
let sealed: string;
let lastHash: string;
const manual = treasuryJournal();
const backdated = treasuryJournal({ effectiveOn: DAY, description: 'Zoë’s accrual' }, 300n);
const restores: (() => Promise<unknown>)[] = [];

const findings = ({ differences }: { differences: { kind: string; subject: string }[] }) =>
  differences.map(({ kind, subject }) => `${kind} ${subject}`);

beforeAll(async () => {
  world = await openWorld();
  world.clock.set('2026-03-01T12:00:00Z');
  await postMany(world, 2);
  world.clock.set(`${DAY}T12:00:00Z`);
  await world.transfer({ simulate: 'payout_rejected' });
  await world.service.ledger.post(manual);
  world.clock.set('2026-03-03T12:00:00Z');
  await world.service.ledger.post(backdated);
  await sealAt(world, '2026-03-04T02:00:00Z');
  await postMany(world, 1);
  sealed = (await world.asOperator('export --format sealed')).stdout;
  lastHash = (await world.asOperator('seals --json')).json.data.at(-1).hash;
});

afterEach(async () => {
  for (const restore of restores.splice(0).reverse()) await restore();
});

/** Writes past the ledger as an administrator could, and moves the day's totals by `minor` to match. */
async function tamper(id: string, item: object | undefined, minor = 0n, day = DAY) {
  const { store, state } = world.service;
  const [table, key] = [journalsTable(world), journalKey(id)];
  const write = (next: object | undefined, by: bigint) =>
    store.commit(() => [
      next ? table.put({ ...next, ...key }) : table.delete(key),
      state.add(
        { pk: 'totals#0', sk: `${day}#other#0` },
        new Map([
          ['asset.float.bank.EUR', by],
          ['equity.capital.EUR', -by],
        ]),
      ),
    ]);
  const original = await table.get<StoredJournal>(key);
  await write(item, minor);
  restores.push(() => write(original, -minor));
}

const stored = async (id: string) => (await journalsTable(world).get<StoredJournal>(journalKey(id)))!;
const audit = async (flags = '') => (await world.asOperator(`audit --json ${flags}`.trim())).json;

describe('audit', () => {
  test('passes sound books, as a whole and for a day, with a journal backdated into it', async () => {
    expect(await audit(`--seal ${lastHash}`)).toMatchObject({
      differences: [],
      sealedDays: 3,
      lastSeal: { day: '2026-03-03', hash: lastHash },
    });
    expect(await audit(ONE_DAY)).toMatchObject({
      differences: [],
      sealedDays: 1,
      journals: 10,
      reversals: 3,
    });
    expect(findings(await audit(`--seal ${'0'.repeat(64)}`))).toEqual(['seal seals']);
  });

  test('names the day of a changed amount, though the totals were altered to match', async () => {
    const journal = await stored(manual.id);
    await tamper(
      manual.id,
      { ...journal, entries: journal.entries.map((each) => ({ ...each, amount: '8.00' })) },
      100n,
    );

    const { code, stdout } = await world.asOperator('audit');

    expect(code).toBe(1);
    expect(stdout).toMatch(
      /^2026-03-02: does not match its seal of 9 journals: a journal was changed.*\n.*: 1 difference\./,
    );
    expect(findings(await audit(ONE_DAY))).toEqual([`seal ${DAY}`]);
  });

  test('names the day of a removed journal', async () => {
    await tamper(manual.id, undefined, -700n);
    expect(findings(await audit())).toEqual([`seal ${DAY}`]);
  });

  test.each([
    ['copies the index attributes', {}],
    ['lacks them', { dayKey: undefined, position: undefined }],
  ])('names the day of an added journal that %s', async (_, changes) => {
    await tamper('jr_forged:manual', { ...(await stored(manual.id)), ...changes }, 700n);
    expect(findings(await audit())).toEqual([`seal ${DAY}`]);
  });

  test("a period's audit notices the totals of an added journal that is in no index", async () => {
    await tamper('jr_forged:manual', { ...(await stored(manual.id)), dayKey: undefined }, 700n);
    expect(findings(await audit(ONE_DAY))).toEqual([
      'total asset.float.bank.EUR',
      'total equity.capital.EUR',
    ]);
  });

  test('names a day before the first seal, even if the item is keyed as a pointer', async () => {
    const postedAt = '2026-02-10T00:00:00.000Z';
    await tamper('pointer#jr_forged:manual', { ...(await stored(manual.id)), postedAt }, 700n, '2026-02-10');
    expect(findings(await audit())).toEqual(['seal 2026-02-10']);
  });
});

describe('verify', () => {
  const verify = (content: string | Buffer, ...flags: string[]) => cli(['verify', saved(content), ...flags]);
  const linesOf = () => sealed.trimEnd().split('\n');

  test('passes an export with no stack, and makes the CSV of what it checked', async () => {
    const { code, stdout } = await verify(sealed, '--seal', lastHash, '--csv', 'checked.csv');

    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining('Verified 12 journals posted from 2026-03-01 to 2026-03-03.'),
    ]);
    expect(readFileSync(join(folder, 'checked.csv'), 'utf8')).toBe(
      (await world.asOperator('export --to 2026-03-03')).stdout,
    );
  });

  test.each([
    ['a mark and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`],
    ['UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('passes one that was saved with %s', async (_, resave) => {
    expect((await verify(resave(sealed))).code).toBe(0);
  });

  test.each<[string, (journal) => object[]]>([
    ...['id', 'kind', 'transferId', 'reverses', 'description', 'actor'].map(
      (field): [string, (journal) => object[]] => [
        `another ${field}`,
        (journal) => [{ ...journal, [field]: 'x' }],
      ],
    ),
    ['another time', (journal) => [{ ...journal, postedAt: `${DAY}T01:00:00.000Z` }]],
    ['an effective day', (journal) => [{ ...journal, effectiveOn: '2026-03-01' }]],
    ['another account', (journal) => [JSON.parse(JSON.stringify(journal).replace('capital', 'loans'))]],
    ['no line', () => []],
    ['two lines', (journal) => [journal, journal]],
  ])('names the day of a journal that has %s', async (_, change) => {
    const lines = linesOf().flatMap((line) =>
      line.includes(manual.id) ? change(JSON.parse(line)).map((each) => JSON.stringify(each)) : line,
    );
    const { code, json } = await verify(lines.join('\n'), '--json');
    expect([code, findings(json)]).toEqual([1, [`seal ${DAY}`]]);
  });

  test('seals that were made anew to fit a changed file fail against the true hash', async () => {
    const [header, ...journals] = linesOf()
      .filter((line) => !line.includes(manual.id))
      .map((line) => JSON.parse(line));
    const digest = new DayDigest();
    for (const journal of journals) if (journal.postedAt.startsWith(DAY)) digest.add(journal);
    const [, forged, last] = header.seals;
    const check = async () =>
      findings(
        (
          await verify(
            [header, ...journals].map((each) => JSON.stringify(each)).join('\n'),
            '--json',
            '--seal',
            lastHash,
          )
        ).json,
      );

    Object.assign(forged, digest.result);
    expect(await check()).toEqual([`seal ${DAY}`]);
    forged.hash = hashOf(forged);
    expect(await check()).toEqual(['seal 2026-03-03']);
    last.previous = forged.hash;
    last.hash = hashOf(last);
    expect(await check()).toEqual(['seal seals']);
  });

  test("a day's seal cannot be left out with its journals, nor an earlier day's hash vouch for a later", async () => {
    const [header, ...journals] = linesOf().map((line) => JSON.parse(line));
    for (const { day } of header.seals.slice(0, 2)) {
      const seals = header.seals.filter((seal) => seal.day !== day);
      const lines = [{ ...header, seals }, ...journals.filter(({ postedAt }) => !postedAt.startsWith(day))];
      expect(
        findings((await verify(lines.map((each) => JSON.stringify(each)).join('\n'), '--json')).json),
      ).toEqual([`seal ${day}`]);
    }
    expect((await verify(sealed, '--seal', header.seals[0].hash)).stdout).toContain(
      'vouches for no later day',
    );
  });

  test.each<[string, () => string, string]>([
    ['a file cut within a line', () => sealed.slice(0, -40), 'Line 13 of'],
    ['a file cut within its seals', () => sealed.slice(0, 200), 'which holds the seals, is damaged'],
    ['a file cut after a line', () => linesOf().slice(0, -1).join('\n'), '2026-03-03: does not match'],
    ['a CSV export', () => 'date,posted_at\n2026-03-01,x\n', 'is not a sealed export'],
    ['an empty file', () => '', 'is empty'],
  ])('refuses %s', async (_, content, message) => {
    const { code, stdout, stderr } = await verify(content());
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(message)]);
  });
});

describe('a sealed export', () => {
  test('is refused for a day that has no seal, or that no longer matches it', async () => {
    const early = await world.asOperator('export --format sealed --to 2026-03-04');
    await tamper(manual.id, undefined);
    const broken = await world.asOperator('export --format sealed');

    expect(early).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('last sealed day is 2026-03-03'),
    });
    expect(broken).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(`${DAY}: does not match`),
    });
  });

  test('of days before the first journal shows that they had none', async () => {
    const { stdout } = await world.asOperator('export --format sealed --from 2026-02-01 --to 2026-02-28');
    expect((await cli(['verify', saved(stdout)])).stdout).toContain(
      'Verified 0 journals posted from 2026-02-01 to 2026-02-28',
    );
  });
});

test('a backdated journal is exported and listed under its effective day', async () => {
  const { stdout: csv } = await world.asOperator(`export ${ONE_DAY}`);
  const { stdout: rows } = await world.asOperator(`journals list ${ONE_DAY} --account equity.capital.EUR`);

  expect(csv).toMatch(new RegExp(`^${DAY},2026-03-03T[^,]+,${backdated.id}`, 'm'));
  expect(
    rows
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split(/ +/)),
  ).toEqual([
    [DAY, manual.id, 'equity.capital.EUR', '7.00'],
    [DAY, backdated.id, 'equity.capital.EUR', '3.00'],
  ]);
});

test("one day's export, drill-down and audit read no more with ten times the history", async () => {
  const { store, state } = world.service;
  const commands = [
    `export ${ONE_DAY}`,
    `export ${ONE_DAY} --format sealed`,
    `export ${ONE_DAY} --format hledger --summed-opening`,
    `journals list ${ONE_DAY} --account liability.customer.EUR`,
    `audit ${ONE_DAY}`,
  ];
  async function itemsRead() {
    // The sweeper has written a checkpoint at the end of each day.
    for (const day of [DAY, '2026-03-03']) {
      await store.commit(() => [state.delete({ pk: 'checkpoints', sk: addDays(day, -1) })]);
      world.clock.set(`${day}T02:00:00Z`);
      await new TrialBalance(store, state).closeDays();
    }
    const counts: number[] = [];
    for (const command of commands) {
      const before = world.database.itemsRead;
      expect((await world.asOperator(command)).code).toBe(0);
      counts.push(world.database.itemsRead - before);
    }
    return counts;
  }
  const few = await itemsRead();
  for (const day of ['2026-02-20', '2026-03-01', '2026-03-05']) {
    world.clock.set(`${day}T12:00:00Z`);
    await postMany(world, 50);
  }

  expect(await itemsRead()).toEqual(few);
  expect(Math.min(...few)).toBeGreaterThan(9);
});
