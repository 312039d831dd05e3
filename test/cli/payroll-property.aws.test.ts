import fc from 'fast-check';
import { createHash } from 'node:crypto';
import { eur } from '../api/world';
import { people, type Person, saveAs, saving } from './payroll-spreadsheet';
import { HEADER, saved } from './run';
import { openWorld, type World } from './world';

const seed = Number(process.env.PAYROLL_SEED ?? 12);
const numRuns = Number(process.env.PAYROLL_RUNS ?? 15);

let world: World;
beforeAll(async () => void (world = await openWorld()));

const importing = (account: string, content: string | Buffer, options = '') =>
  world.asClient(`transfers import ${saved(content)} --account ${account} --json ${options}`.trim());
const paidFrom = async (account: string) =>
  (await world.transfersOf(account))
    .map(({ beneficiary, send }) => `${beneficiary.phone} ${send.amount}`)
    .sort();

/** The request and the key with which version 0.1.0 sent a row. */
async function payAsReleased(accountId: string, { phone, amount, reference }: Person) {
  const steady = reference.toLowerCase().replace(/^0*(\d+)(?:[.,](\d*?)0*)?$/, '$1.$2');
  const key = createHash('sha256')
    .update(accountId + JSON.stringify([phone, steady]))
    .digest('hex');
  const beneficiary = { name: `Worker ${phone.slice(-6)}`, type: 'mobile_money', phone };
  const body = { accountId, beneficiary, send: eur(amount), receiveCurrency: 'KES', reference };
  const reply = await world.client.call('POST', '/v1/transfers', body, `payroll-${key}`);
  expect(reply.status).toBe(202);
  return reply.body;
}

test(
  'whatever a spreadsheet does to a file, each row is paid its amount once, or the line and the cause are named',
  async () => {
    const ends = { paid: 0, refused: 0 };
    const savings = fc.array(saving, { minLength: 2, maxLength: 2 });
    const property = fc.asyncProperty(people, fc.nat(3), savings, async (list, paidByRelease, runs) => {
      const account = await world.fundedAccount('20000.00');
      const intended = list.map(({ phone, amount }) => `${phone} ${amount}`).sort();
      for (const person of list.slice(0, paidByRelease)) await payAsReleased(account, person);
      // Each saving starts from the file as it was written. After one has paid, that file itself is run.
      for (const how of runs) {
        const before = await paidFrom(account);
        const { code, json } = await importing(account, await saveAs(list, how));
        ends[code === 0 ? 'paid' : 'refused']++;
        expect(await paidFrom(account)).toEqual(code === 0 ? intended : before);
        if (code !== 0) {
          expect(json.error.problems[0]).toEqual({
            line: expect.any(Number),
            message: expect.stringMatching(/\w+ \w+/),
          });
        }
        if (code === 0 && before.length < list.length) break;
      }
      const original = [
        HEADER,
        ...list.map(
          (each) => `Worker ${each.phone.slice(-6)},${each.phone},${each.amount},KES,${each.reference}`,
        ),
      ];
      const before = await paidFrom(account);
      const { code } = await importing(account, original.join('\n'));
      expect(await paidFrom(account)).toEqual(code === 0 ? intended : before);
      // The file as it was written is refused only where a rewritten one has paid it all.
      if (code !== 0) expect(before).toEqual(intended);
    });
    await fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
    expect(Math.min(ends.paid, ends.refused)).toBeGreaterThan(numRuns / 5);
  },
  numRuns * 5_000,
);

const ZAWADI = { phone: '+254712345671', amount: '10.00', reference: '11/02/2027' };
const fileOf = (amount: string, reference: string, phone = ZAWADI.phone) =>
  `${HEADER}\nWorker 345671,${phone},${amount},KES,${reference}`;

test('knows a rewritten reference though the amount or the number changed too, or a year has passed', async () => {
  const account = await world.fundedAccount();
  await payAsReleased(account, ZAWADI);
  expect((await importing(account, fileOf('11', '11/2/2027'))).stderr).toContain('rewriting of "11/02/2027"');
  expect((await importing(account, fileOf('10', '11/2/2027', '0712345672'))).stderr).toContain(
    'was sent to +254712345671',
  );
  const later = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 400 * 86_400_000);
  const { stderr } = await importing(account, fileOf('10', '11/2/2027')).finally(() => later.mockRestore());
  expect(stderr).toContain('rewriting of "11/02/2027"');
  expect((await importing(account, fileOf('10', '11/03/2027'))).json).toMatchObject({ sent: 1 });
});

test('does not retry a refunded row that has since been paid under a rewritten reference', async () => {
  const account = await world.fundedAccount();
  world.started.length = 0;
  await world.client.post(`/v1/transfers/${(await payAsReleased(account, ZAWADI)).id}/cancel`);
  await world.runSagas();
  expect((await importing(account, fileOf('10', '11/2/2027'))).json).toMatchObject({ sent: 1 });
  expect((await importing(account, fileOf('10', '11/02/2027'), '--retry-refunded')).code).toBe(1);
  await world.runSagas();
  expect(await world.balanceOf(account)).toBe('990.00');
});
