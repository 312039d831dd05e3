import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { MAX_PAYMENTS } from '../../../lambdas/bank/formats/limits';
import { addDays } from '../../../lambdas/time/dates';
import { resolveConfig } from '../../../lib/constructs/config';
import type { DynamoSend, EmulatedDynamo } from '../../../lib/testing/faults/dynamo';
import { CONTROLLED_SANDBOX } from '../../controls';
import { LocalError } from '../../report';
import { createTables } from '../in-process';
import { Meter } from '../metering/meter';
import { table } from '../table';
import { assertBooked, Inbox } from './inbox';

interface EntryReads {
  readonly history: number;
  readonly items: number;
  readonly readUnits: number;
}

interface FileMeasure {
  readonly entries: number;
  readonly megabytes: number;
  readonly status: string;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

const CONFIG = resolveConfig(CONTROLLED_SANDBOX);
// The memory of the reader's function. With a whole machine's, V8 collects garbage far later.
const HEAP_LIMIT = '--max-old-space-size=1024';
const PER_DAY = 20;
const DAYS = [1, 10];
const SIZES = [5_000, 50_000, MAX_PAYMENTS + 1];

/** Every credit is of one amount and to one account, so each has the whole history to be mistaken for. */
export async function measureEntryReads(dynamo: EmulatedDynamo, upstream: DynamoSend): Promise<EntryReads[]> {
  const meter = new Meter(upstream);
  const inbox = await new Inbox(CONFIG, await createTables(dynamo), meter.send).open(1);
  const measures: EntryReads[] = [];
  for (let day = 0; day <= Math.max(...DAYS); day++) {
    const bytes = inbox.statement(addDays('2026-03-02', day), PER_DAY, () => 100);
    const [file, reading] = DAYS.includes(day)
      ? await meter.measure(() => inbox.deliver(bytes))
      : [await inbox.deliver(bytes)];
    assertBooked(file, PER_DAY);
    if (reading)
      measures.push({
        history: day * PER_DAY,
        items: reading.itemsRead / PER_DAY,
        readUnits: reading.readUnits / PER_DAY,
      });
  }
  return measures;
}

export function measureBankFiles(): FileMeasure[] {
  // Inside the project, so that the bundle finds its packages.
  const folder = join(__dirname, '../../../.local/bench-bank');
  const outfile = join(folder, 'one-file.js');
  mkdirSync(folder, { recursive: true });
  try {
    const entryPoints = [join(__dirname, 'one-file.ts')];
    buildSync({
      entryPoints,
      outfile,
      bundle: true,
      platform: 'node',
      packages: 'external',
      logLevel: 'error',
    });
    return SIZES.map((entries) => {
      const { status, stderr } = spawnSync(
        process.execPath,
        [HEAP_LIMIT, outfile, `${entries}`, JSON.stringify(CONFIG)],
        {
          encoding: 'utf8',
          stdio: ['ignore', 'ignore', 'pipe'],
        },
      );
      if (status !== 0)
        throw new LocalError(`A file of ${entries} entries failed:\n${stderr.slice(0, 2_000)}`);
      return JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as FileMeasure;
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function entryReadsReport(measures: readonly EntryReads[]): string {
  return table([
    ["One of the bank's entries", 'Items read', 'Read units'],
    ...measures.map(({ history, items, readUnits }) => [
      `after ${history} like it`,
      items.toFixed(1),
      readUnits.toFixed(1),
    ]),
  ]);
}

export function bankFilesReport(measures: readonly FileMeasure[]): string {
  return table([
    ["A file in the bank's inbox", 'Outcome', 'CPU', 'Peak memory'],
    ...measures.map(({ entries, megabytes, status, cpuSeconds, peakMegabytes }) => [
      `${entries} entries, ${megabytes} MB`,
      status,
      `${cpuSeconds.toFixed(1)} s`,
      `${peakMegabytes} MB`,
    ]),
  ]);
}
