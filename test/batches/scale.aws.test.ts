import { workbook } from '../sheets/workbook';
import { saved } from '../cli/run';
import { openBatchWorld, rowsOf } from './world';

/** BATCH_SIZES=1000 sends workbooks of those sizes, without their sagas, and prints what each took. */
const SIZES = (process.env.BATCH_SIZES ?? '5,30').split(',').map(Number);

test(
  'the calls to the database grow no faster than the rows',
  async () => {
    const world = await openBatchWorld();
    const { database, started } = world;
    const callsPerRow: number[] = [];
    const report: string[] = [];
    for (const size of SIZES) {
      const account = await world.fundedAccount('900000.00');
      const cells = rowsOf(size).map(({ beneficiary, amount }) => [
        beneficiary.name,
        beneficiary.phone,
        Number(amount),
      ]);
      const file = saved(await workbook({ Pay: [['Name', 'Phone', 'Amount'], ...cells] }));
      const callsBefore = database.calls;
      async function measured<T>(stage: string, work: () => Promise<T>) {
        const before = process.cpuUsage();
        const result = await work();
        const { user, system } = process.cpuUsage(before);
        const peak = Math.round(process.resourceUsage().maxRSS / 1024);
        report.push(
          `${size} rows, ${stage}: ${((user + system) / 1e6).toFixed(1)} s of CPU, ${peak} MB at most`,
        );
        return result;
      }
      const args = `batches send ${file} --account ${account} --name Scale --amounts-in KES --yes --json`;
      const { json } = await measured('read, upload and submit', () => world.asClient(args));
      await measured('send', async () => {
        while (started.length < size) await world.send(async () => world.clock.advance(4_000));
      });
      const { counts } = await measured('count', () => world.client.get(`/v1/batches/${json.id}`));
      expect(counts.processing).toBe(size);
      callsPerRow.push((database.calls - callsBefore) / size);
      started.length = 0;
    }
    if (process.env.BATCH_SIZES)
      process.stderr.write(`${report.join('\n')}\nCalls a row: ${callsPerRow.join(', ')}\n`);
    expect(callsPerRow.at(-1)).toBeLessThanOrEqual(callsPerRow[0]!);
  },
  60_000 + Math.max(...SIZES) * 500,
);
