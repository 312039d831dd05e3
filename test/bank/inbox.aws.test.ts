import { PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { Counterpost } from '../../lib/client';
import { startEmulator } from '../../local/emulator';
import { clientConfig } from '../../local/environment';
import { deployStack } from '../../local/sandbox';
import { cli, saved } from '../cli/run';
import { camt053, OUR_IBAN } from '../partners/sepa/bank-files';
import { waitFor } from '../support/wait';

let emulator: Awaited<ReturnType<typeof startEmulator>>;
beforeAll(async () => void (emulator = await startEmulator()), 300_000);
afterAll(() => emulator.stop());

test('a deployed inbox reads every file, past any threshold, and an unreadable one blocks none', async () => {
  const stack = await deployStack(emulator, {
    app: `${__dirname}/inbox-app.ts`,
    sandbox: { controls: true },
  });
  const [tenant, operator] = [stack.clientKey, stack.operatorKey].map(
    (key) => new Counterpost({ url: stack.apiUrl, key }),
  );
  const { id, fundingReference } = await tenant!.accounts.create({
    currency: 'EUR',
    holder: { name: 'Lena Fischer' },
  });
  const [, Bucket, prefix] = /^s3:\/\/([^/]+)\/(.+\/)$/.exec(stack.outputs.BankInbox!)!;
  const s3 = new S3Client(clientConfig(emulator.endpoint));
  const credit = camt053([{ amount: '10300.00', remittance: fundingReference }], { opening: '0.00' });
  const files = [
    // One name for two files, as a bank may use it every day.
    ['März 1+1.xml', credit.slice(0, 600)],
    ['März 1+1.xml', credit],
    [
      'b.sta',
      `:20:B\n:25:${OUR_IBAN}\n:60F:C260302EUR10300,\n:61:260303C20,NTRF\n:86:${fundingReference}\n:62F:C260303EUR10320,\n`,
    ],
    ['c.acme', `ACME;C;${OUR_IBAN};EUR;10320;10321;2026-03-04\n2026-03-04;1;${fundingReference}`],
  ];
  for (const [name, Body] of files)
    await s3.send(new PutObjectCommand({ Bucket, Key: prefix! + name, Body }));

  const received = await waitFor(
    () => operator!.bankFiles.list().all(),
    (all) => all.length === files.length && all.every(({ status }) => status !== 'reading'),
    300_000,
  );
  expect(received.map(({ status }) => status).sort()).toEqual(['read', 'read', 'read', 'unreadable']);
  expect(await operator!.cases.list({ reason: 'file_unreadable' }).all()).toMatchObject([
    { details: { file: `${prefix}März 1+1.xml`, problem: expect.stringContaining('not well-formed') } },
  ]);

  const env = { COUNTERPOST_URL: stack.apiUrl, COUNTERPOST_KEY: stack.operatorKey };
  const again = await cli(
    `statements import ${saved(Buffer.from(`\uFEFF${credit}`, 'utf16le'))} --timeout 200 --json`,
    env,
  );
  expect(again).toMatchObject({
    code: 0,
    json: { statements: [{ changed: false, balance: { waitingFor: null } }] },
  });
  expect((await tenant!.accounts.get(id)).balance.amount).toBe('10321.00');
}, 900_000);
