import { buildSync } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LocalError } from '../report';
import { ROWS, SHEET_FILES } from './sheet-files';
import { rounded, table } from './table';

export interface SheetMeasure {
  readonly file: string;
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
}

const TARGET = { cpuSeconds: 2, peakMegabytes: 500 };
const ROOT = join(__dirname, '../..');
const REPORT_USAGE = `process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())));`;

/** Runs `batches send --check` on each file, in a process of its own. Its time includes the start of Node. */
export function measureSheets(): SheetMeasure[] {
  // Inside the project, so that the bundle finds its packages.
  const folder = join(ROOT, '.local/bench-sheets');
  const [cli, path] = [join(folder, 'cli.js'), join(folder, 'file')];
  mkdirSync(folder, { recursive: true });
  try {
    buildSync({
      entryPoints: [join(ROOT, 'bin/counterpost.ts')],
      outfile: cli,
      bundle: true,
      platform: 'node',
      packages: 'external',
      footer: { js: REPORT_USAGE },
      logLevel: 'error',
    });
    return Object.entries(SHEET_FILES).map(([file, make]) => {
      writeFileSync(path, make());
      const args = [cli, 'batches', 'send', path, '--amounts-in', 'KES', '--check', '--json'];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, {
        encoding: 'utf8',
        maxBuffer: 1e8,
      });
      if (status !== 0 || (JSON.parse(stdout) as { rows: unknown[] }).rows.length !== ROWS)
        throw new LocalError(`"${file}" was not read:\n${stderr.slice(0, 1000)}`);
      const usage = JSON.parse(stderr.trim().split('\n').at(-1) ?? '') as NodeJS.ResourceUsage;
      return {
        file,
        cpuSeconds: rounded((usage.userCPUTime + usage.systemCPUTime) / 1e6, 2),
        peakMegabytes: Math.round((usage.maxRSS * 1024) / 1e6),
      };
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function sheetsReport(measures: readonly SheetMeasure[]): string {
  return table([
    [
      `Reading ${ROWS} rows`,
      'CPU',
      'Peak memory',
      `Under ${TARGET.cpuSeconds} s and ${TARGET.peakMegabytes} MB`,
    ],
    ...measures.map(({ file, cpuSeconds, peakMegabytes }) => [
      file,
      `${cpuSeconds.toFixed(2)} s`,
      `${peakMegabytes} MB`,
      cpuSeconds < TARGET.cpuSeconds && peakMegabytes < TARGET.peakMegabytes ? 'met' : 'missed',
    ]),
  ]);
}
