import { marshall } from '@aws-sdk/util-dynamodb';
import { batchKey } from '../../lambdas/batches/batch';
import { rowKey } from '../../lambdas/batches/rows';
import { termsKey } from '../../lambdas/saga/sagas';
import { EmulatedDynamo } from '../../lib/testing/faults/dynamo';
import { dynamoEndpoint } from '../support/dynamo';
import { workbook } from '../sheets/workbook';
import { saved } from '../cli/run';
import { openBatchWorld, rowOf, rowsOf } from './world';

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

/** PREVIEW_ROWS=10000 prints what the largest preview takes. */
const PREVIEW_ROWS = Number(process.env.PREVIEW_ROWS ?? 20);

test(
  'a preview finds the one repeat among twice as many transfers as it has rows',
  async () => {
    const { client, database, service, clock, ...world } = await openBatchWorld();
    const { state } = service;
    const accountId = await world.fundedAccount('900000.00');
    const { beneficiary, amount } = rowOf(0);
    const payment = { accountId, beneficiary, receive: { amount, currency: 'KES' }, sendCurrency: 'EUR' };
    const paid = (await client.post('/v1/transfers', payment)).id;
    const id = await world.draft(accountId, rowsOf(1));
    const [batch, row, stored] = await state.getMany<{ terms: object }>([
      batchKey(id),
      rowKey(id, 1),
      termsKey(paid),
    ]);
    const terms = { ...stored!.terms, beneficiary: rowOf(-1).beneficiary };
    const items = [
      { ...batch, rowCount: PREVIEW_ROWS },
      ...rowsOf(PREVIEW_ROWS).map((each, at) => ({ ...row, ...each, ...rowKey(id, at + 1), row: at + 1 })),
      ...Array.from({ length: 2 * PREVIEW_ROWS - 1 }, (_, at) => {
        const position = `${new Date(clock.now()).toISOString()}#tr_${at}`;
        return { ...stored, ...termsKey(`tr_${at}`), position, terms };
      }),
    ];
    const dynamo = new EmulatedDynamo(dynamoEndpoint());
    while (items.length > 0) {
      const puts = items.splice(0, 25).map((item) => ({ PutRequest: { Item: marshall(item) } }));
      await dynamo.send('BatchWriteItem', { RequestItems: { [state.name]: puts } });
    }
    dynamo.close();

    const [cpu, calls] = [process.cpuUsage(), database.calls];
    const preview = await client.get(`/v1/batches/${id}/preview`);
    const { user, system } = process.cpuUsage(cpu);

    expect(preview).toMatchObject({
      rowCount: PREVIEW_ROWS,
      repeats: [{ transferId: paid }],
      uncheckedBefore: null,
    });
    if (process.env.PREVIEW_ROWS)
      process.stderr.write(
        `${((user + system) / 1e6).toFixed(1)} s of CPU, ${database.calls - calls} calls\n`,
      );
  },
  60_000 + PREVIEW_ROWS * 30,
);
