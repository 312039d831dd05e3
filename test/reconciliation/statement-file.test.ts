import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { readStatementFile } from '../../lambdas/reconciliation/statement-file';
import { camt053 } from '../partners/sepa/bank-files';

const folder = mkdtempSync(join(tmpdir(), 'statements-'));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer) {
  writeFileSync(join(folder, 'file'), content);
  return readStatementFile(join(folder, 'file'));
}

/** `claimedSize` is what each member says that it unpacks to. */
function zip(members: Record<string, string>, claimedSize?: number) {
  const numbers = (...fields: [bytes: number, value: number][]) =>
    Buffer.concat(
      fields.map(([bytes, value]) =>
        Buffer.from(Array.from({ length: bytes }, (_, index) => Math.floor(value / 256 ** index) % 256)),
      ),
    );
  let [files, directory] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [name, text] of Object.entries(members)) {
    const packed = deflateRawSync(text);
    const size = claimedSize ?? Buffer.byteLength(text);
    const header = numbers(
      [2, 20],
      [2, 0],
      [2, 8],
      [4, 0],
      [4, crc32(text)],
      [4, packed.length],
      [4, size],
      [2, name.length],
      [2, 0],
    );
    const place = numbers([10, 0], [4, files.length]);
    directory = Buffer.concat([
      directory,
      numbers([4, 0x02014b50], [2, 20]),
      header,
      place,
      Buffer.from(name),
    ]);
    files = Buffer.concat([files, numbers([4, 0x04034b50]), header, Buffer.from(name), packed]);
  }
  const count = Object.keys(members).length;
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, count],
    [2, count],
    [4, directory.length],
    [4, files.length],
    [2, 0],
  );
  return Buffer.concat([files, directory, end]);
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
