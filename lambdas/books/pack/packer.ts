import { createHash } from 'node:crypto';
import { type JobHandler, jobHandler, type Turn, type TurnEnd } from '../../jobs/run';
import { totalDifferences } from '../../ledger/audit/fold';
import { openSeals, type Seals } from '../../ledger/seals/seals';
import { Refusal } from '../../store/request';
import { periodOfMonth } from '../../time/dates';
import type { TransferSetup } from '../../transfer/program';
import { openService, type Service } from '../../transfer/service';
import { PACK_JOB } from '../layout';
import { monthOf } from '../months';
import { balancesAsOf, netsOfLines } from '../reports/nets';
import { profitReport } from '../reports/profit';
import { summaryReport } from '../reports/summary';
import { summaryCsv, summaryRows } from '../summary-journal';
import { openPackBucket, type PackBucket } from './bucket';
import { inFlightFile } from './in-flight';
import { journalsFile, sealedFile } from './journals';
import { openCasesFile } from './open-cases';
import { type Pack, type PackFile, packOf, packWrite } from './pack';
import type { FileWriter, Place, Source } from './piece';
import * as tables from './tables';

interface Packing {
  readonly service: Service;
  readonly seals: Pick<Seals, 'list'>;
  readonly bucket: PackBucket;
  readonly itemsPerPiece?: number;
}

interface Progress extends Pick<Pack, 'files' | 'problem'> {
  /** The file that is being written, and how far it has come. */
  readonly index: number;
  readonly parts: number;
  readonly place?: Place;
}

const ITEMS_PER_PIECE = 2_000;
// At six bytes a character, after escaping twice, a part still fits into Lambda's reply of 6 MB.
const PART = /[^]{1,750000}/gu;
const NO_EXECUTIONS = { start: () => Promise.reject(new Error('The packer starts no transfer.')) };

/** None holds the time of writing, or anything else that could differ on a later day. */
const FILES: Readonly<Record<string, FileWriter>> = {
  'trial-balance.csv': ({ figures }) => ({ text: tables.trialBalanceCsv(figures) }),
  'journals.csv': journalsFile,
  'seals.csv': ({ seals }) => ({ text: tables.sealsCsv(seals) }),
  'sealed.jsonl': sealedFile,
  'reconciliations.csv': ({ figures }) => ({ text: tables.reconciliationsCsv(figures) }),
  'reconciling-items.csv': ({ figures }) => ({ text: tables.reconcilingItemsCsv(figures) }),
  'safeguarding.csv': ({ figures }) => ({ text: tables.safeguardingCsv(figures) }),
  'profit.csv': async ({ service, month }) => ({
    text: tables.profitCsv(await profitReport(service, periodOfMonth(month))),
  }),
  'summary.csv': async ({ service, month }) => ({
    text: summaryCsv(summaryRows(await summaryReport(service, periodOfMonth(month)))),
  }),
  'open-cases.csv': openCasesFile,
  'in-flight.csv': inFlightFile,
};

export function packerHandler(
  setup: TransferSetup,
  packing: Packing = {
    service: openService(setup, undefined, NO_EXECUTIONS),
    seals: openSeals(setup),
    bucket: openPackBucket(setup),
  },
): JobHandler {
  const { state } = packing.service;
  return jobHandler(packing.service, PACK_JOB, async (turn: Turn<Progress | undefined>): Promise<TurnEnd> => {
    const month = turn.id;
    if ((await packOf(state, month)).status === 'ready') return 'done';
    const pack = await writePack(packing, turn).catch((error: unknown): Pack => {
      if (!(error instanceof Refusal)) throw error;
      const problem = {
        code: error.code,
        message: error.message,
        remedy: 'Ask for the pack again once that is mended.',
      };
      return { month, status: 'failed', problem, files: [] };
    });
    if (pack) await turn.save(undefined, [packWrite(state, pack)]);
    return pack ? 'done' : 'more';
  });
}

/** Gives nothing if the turn's time ran out first. */
async function writePack(packing: Packing, turn: Turn<Progress | undefined>): Promise<Pack | undefined> {
  const { bucket } = packing;
  const source = await sourceOf(packing, turn.id);
  const { month, close, seals } = source;
  // A month before the first posting has no seal.
  const writers = Object.entries(FILES).filter(([name]) => name !== 'sealed.jsonl' || seals.length > 0);
  let progress: Progress = turn.cursor ?? { files: [], problem: null, index: 0, parts: 0 };
  for (let writer; (writer = writers[progress.index]);) {
    if (!turn.hasTime()) return undefined;
    const [name, write] = writer;
    const { text, next, problem } = await write(source, progress.place);
    const parts = await putParts(bucket, month, name, progress.parts, text);
    const finished = { ...progress, index: progress.index + 1, parts: 0, place: undefined };
    if (next) progress = { ...progress, parts, place: next };
    else if (problem)
      progress = {
        ...finished,
        problem: { code: problem.code, message: problem.message, remedy: problem.remedy },
      };
    else progress = { ...finished, files: [...progress.files, await hashed(bucket, month, name, parts)] };
    await turn.save(progress);
  }

  const { files, problem } = progress;
  const sha256 = Object.fromEntries(files.map((file) => [file.name, file.sha256]));
  const text = `${JSON.stringify({ month, close, ...(problem && { problem }), sha256 }, null, 2)}\n`;
  const parts = await putParts(bucket, month, 'manifest.json', 0, text);
  return {
    month,
    status: 'ready',
    problem,
    files: [...files, await hashed(bucket, month, 'manifest.json', parts)],
  };
}

/** The reports are read afresh from the totals, so those must still be what was locked. */
async function sourceOf(
  { service, seals, itemsPerPiece = ITEMS_PER_PIECE }: Packing,
  month: string,
): Promise<Source> {
  const [found, period] = [await monthOf(service, month), periodOfMonth(month)];
  const totals = await balancesAsOf(service, period.to);
  if (totalDifferences(totals, netsOfLines(found.figures.trialBalance), month).length > 0)
    throw new Refusal(
      'conflict',
      'locked_figure_changed',
      `The trial balance of ${month} is not the one that was locked, so no pack was written. Run counterpost audit.`,
    );
  return { ...found, service, seals: (await seals.list(period, { limit: 31 })).items, limit: itemsPerPiece };
}

/** Gives the number of the next part. */
async function putParts(
  bucket: PackBucket,
  month: string,
  name: string,
  first: number,
  text: string,
): Promise<number> {
  const parts = text.match(PART) ?? [];
  for (const [offset, part] of parts.entries()) await bucket.put(month, name, first + offset, part);
  return first + parts.length;
}

/** It reads the parts back, since a hash that is under way cannot be kept between turns. */
async function hashed(bucket: PackBucket, month: string, name: string, parts: number): Promise<PackFile> {
  const hash = createHash('sha256');
  for (let part = 0; part < parts; part++) hash.update(await bucket.get(month, name, part));
  return { name, parts, sha256: hash.digest('hex') };
}
