import { readBankFile } from '../../../lambdas/bank/formats/file';
import { camt053 } from '../../partners/sepa/bank-files';
import { format } from './semicolon-format';

const clean = `ACME;S1;12345;EUR;10;12.5;2026-03-02\n2026-03-02;5;${'x'.repeat(200)}\n2026-03-02;-2.5;Fee`;
const read = (file: string) => readBankFile(Buffer.from(file), [format]);

test("a team's format is summed, spelled and bounded like the others, which are still read", async () => {
  expect(await read(clean)).toMatchObject([
    {
      format: 'acme',
      closing: '12.50',
      net: '2.50',
      addsUp: true,
      lines: [{ amount: '5.00', references: ['x'.repeat(140)] }, { direction: 'debit' }],
    },
  ]);
  expect(await read(clean.replace('12.5', '13'))).toMatchObject([{ addsUp: false }]);
  expect(await read(camt053([]))).toMatchObject([{ format: 'camt' }]);
});

test.each([
  [clean.replace('S1', ''), 'The format acme cannot read the file: the header has no id.'],
  [clean.replace(';5;', ';5,00;'), 'it gave a wrong lines.0.amount: must be above zero'],
  [clean.replace('2026-03-02;-', '02.03.2026;-'), 'it gave a wrong lines.1.bookedOn'],
  ['Hello', 'The file is not acme, camt.053'],
])('what it throws or gets wrong makes the file unreadable (%#)', async (file, cause) => {
  await expect(read(file)).rejects.toMatchObject({
    name: 'UnreadableFile',
    message: expect.stringContaining(cause),
  });
});
