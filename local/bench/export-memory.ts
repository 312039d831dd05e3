// Runs the CLI's exports against a stand-in for the API that makes up its pages, and prints each one's peak memory.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { DayDigest } from '../../lambdas/ledger/seals/digest';
import { hashOf, type Seal } from '../../lambdas/ledger/seals/seal';
import type { JournalJson } from '../../lambdas/ledger/stored-journal';
import { sha256 } from '../../lambdas/store/ids';
import { isoTime } from '../../lambdas/time/dates';

const JOURNALS = 200_000;
const CUSTOMERS = 10_000;
const PAGE = 200;
const DAY = '2026-03-02';
const LIMIT_MB = 200;
const REPORT_PEAK = `process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));`;

/** All are of one day and in no order, which is the worst case for sorting. */
function journalAt(index: number): JournalJson {
  const hash = sha256(`${index}`);
  const transferId = `tr_${hash.slice(0, 24)}`;
  const customer = `liability.customer.acc_${`${index % CUSTOMERS}`.padStart(24, '0')}.EUR`;
  return {
    id: `${transferId}:reserve`,
    kind: 'reserve',
    transferId,
    reverses: null,
    description: "Reserve the sender's money and take the fee",
    actor: 'saga',
    postedAt: isoTime(Date.parse(DAY) + (Number.parseInt(hash.slice(-8), 16) % 86_400_000)),
    entries: [
      { account: customer, direction: 'debit', amount: '1000.00', currency: 'EUR' },
      { account: 'liability.in_transit.EUR', direction: 'credit', amount: '995.15', currency: 'EUR' },
      { account: 'revenue.fee.corridor.EUR', direction: 'credit', amount: '4.85', currency: 'EUR' },
    ],
  };
}

function sealOfAll(): Seal {
  const digest = new DayDigest();
  for (let index = 0; index < JOURNALS; index++) digest.add(journalAt(index));
  const contents = { day: DAY, ...digest.result, previous: null, sealedAt: isoTime(Date.now()) };
  return { ...contents, hash: hashOf(contents) };
}

function pageFor({ pathname, searchParams }: URL): object {
  if (pathname.endsWith('/seals')) return { data: [seal], nextCursor: null };
  const start = Number(searchParams.get('cursor'));
  const data = Array.from({ length: PAGE }, (_, offset) => journalAt(start + offset));
  return { data, nextCursor: start + PAGE < JOURNALS ? `${start + PAGE}` : null };
}

const seal = sealOfAll();
const folder = mkdtempSync(join(tmpdir(), 'counterpost-export-'));
const reporter = join(folder, 'report-peak.cjs');

async function measure(args: string[], url: string, output: string): Promise<void> {
  const program = [
    '--require',
    'tsx/cjs',
    '--require',
    reporter,
    join(__dirname, '../../bin/counterpost.ts'),
  ];
  const env = { ...process.env, COUNTERPOST_URL: url, COUNTERPOST_KEY: 'stand-in' };
  const child = spawn(process.execPath, [...program, ...args], { env });
  const [errors] = await Promise.all([
    text(child.stderr),
    pipeline(child.stdout, createWriteStream(output)),
    once(child, 'close'),
  ]);
  if (child.exitCode !== 0) throw new Error(`counterpost ${args.join(' ')} failed: ${errors}`);
  const peakMb = Math.round((Number(/^peak (\d+)$/m.exec(errors)?.[1]) * 1024) / 1e6);
  console.log(
    `${args.slice(0, args[0] === 'verify' ? 1 : 3).join(' ')}: peak ${peakMb} MB, output ${Math.round(statSync(output).size / 1e6)} MB`,
  );
  if (!(peakMb < LIMIT_MB)) process.exitCode = 1;
}

async function main(): Promise<void> {
  const server = createServer((request, response) => {
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(pageFor(new URL(request.url ?? '', 'http://stand-in'))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  writeFileSync(reporter, REPORT_PEAK);
  try {
    for (const format of ['csv', 'hledger', 'sealed'])
      await measure(['export', '--format', format], url, join(folder, format));
    await measure(['verify', join(folder, 'sealed'), '--seal', seal.hash], url, join(folder, 'verified'));
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}

void main();
