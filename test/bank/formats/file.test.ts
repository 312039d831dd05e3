import { strToU8, zipSync } from 'fflate';
import { camt } from '../../../lambdas/bank/formats/camt';
import { readBankFile } from '../../../lambdas/bank/formats/file';
import { camt053 } from '../../partners/sepa/bank-files';

const read = (content: string | Buffer) => readBankFile(Buffer.from(content));

/** `claimedSize` is what each member says that it unpacks to. */
function zip(members: Record<string, string>, claimedSize?: number, level: 0 | 1 = 1) {
  const packed = Object.fromEntries(Object.entries(members).map(([name, text]) => [name, strToU8(text)]));
  const file = Buffer.from(zipSync(packed, { level }));
  for (const { index } of claimedSize ? file.toString('latin1').matchAll(/PK\cA\cB/g) : [])
    file.writeUInt32LE(claimedSize!, index + 24);
  return file;
}

const clean = camt053([{ amount: '5.00', remittance: 'Gebühr für März' }]);
const declaring = (encoding: string) => clean.replace('UTF-8', encoding);
const within = (xml: string) => clean.replace('</Stmt>', `${xml}</Stmt>`);

test.each([
  ['ISO-8859-1', Buffer.from(declaring('ISO-8859-1'), 'latin1')],
  ['windows-1252', Buffer.from(declaring('windows-1252'), 'latin1')],
  ['UTF-16', Buffer.from(`\uFEFF${declaring('UTF-16')}`, 'utf16le')],
  ['UTF-16, big-endian', Buffer.from(`\uFEFF${declaring('UTF-16')}`, 'utf16le').swap16()],
  ['UTF-8 whose byte order mark overrules its declaration', `\uFEFF${declaring('ISO-8859-1')}`],
  ['a zip', zip({ 'march/': '', 'march/a.xml': clean, '__MACOSX/march/._a.xml': 'x' })],
])('reads the same statement from %s', async (_, file) => {
  expect(await read(file)).toEqual(await read(clean));
});

test("reads a zip's statements in the order of their names", async () => {
  const file = zip({ '10.xml': camt053([], { id: 'TENTH' }), '9.xml': camt053([], { id: 'NINTH' }) });
  expect((await read(file)).map(({ id }) => id)).toEqual(['NINTH', 'TENTH']);
});

test.each<[string, () => string | Buffer, RegExp]>([
  ['an unknown encoding', () => declaring('EBCDIC'), /unknown encoding "EBCDIC"/],
  ['a zip with another file in it', () => zip({ 'a.xml': clean, 'notes.txt': 'Hello' }), /^"notes.txt": /],
  ['a PDF', () => '%PDF-1.7', /is not camt.053, camt.052, camt.054 or MT940/],
  ['a workbook', () => zip({ 'xl/workbook.xml': '<workbook/>' }), /is a workbook/],
  [
    'a zip in which a digit has changed',
    () => Buffer.from(zip({ a: clean }, 0, 0).toString('latin1').replace('>5.00', '>6.00'), 'latin1'),
    /damaged/,
  ],
  ['too many MT940 entries', () => `:20:A\n:25:1\n${':61:\n'.repeat(100_001)}`, /over 100,000 payments/],
  ['too many statements', () => within('<Stmt></Stmt>'.repeat(10_000)), /over 10,000 statements/],
  ['an empty zip', () => zip({}), /holds no files/],
  ['half a zip', () => zip({ 'a.xml': clean }).subarray(0, 200), /cannot be unpacked/],
  ['a zip that unpacks past the limit', () => zip({ a: clean, b: clean }, 201e6), /unpacks to over 400 MB/],
  ['a zip that understates its size', () => zip({ a: clean }, 10), /cannot be unpacked/],
  [
    'too many entries over two members',
    () => zip({ a: within('<Ntry></Ntry>'.repeat(60_000)), b: within('<Ntry></Ntry>'.repeat(60_000)) }),
    /over 100,000 payments/,
  ],
  [
    'a flood of elements in small groups',
    () => within(`<a>${'<b/>'.repeat(1000)}</a>`.repeat(1000)),
    /far more elements/,
  ],
  ['megabytes with no tag', () => within(`<!--${' '.repeat(3e6)}-->`), /no tag/],
])('refuses %s, and names the cause', async (_, file, cause) => {
  await expect(read(file())).rejects.toThrow(cause);
});

test('a file that trips a reader up is unreadable, and is not tried for ever', async () => {
  jest.spyOn(camt, 'read').mockImplementationOnce(() => {
    throw new RangeError('Invalid time value in Gebühr für März');
  });
  await expect(read(clean)).rejects.toMatchObject({
    name: 'UnreadableFile',
    message:
      'The file has something that its reader does not expect (RangeError). Ask the bank for another copy.',
  });
});
