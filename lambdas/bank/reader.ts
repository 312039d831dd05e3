import { createHash } from 'node:crypto';
import { jobHandler, type JobHandler, type Turn, type TurnEnd } from '../jobs/run';
import { hasBankEntries } from '../migrations/010-bank.read';
import { UnreadableFile } from '../partners/bank-file';
import { hasName } from '../store/aws';
import { inParallel } from '../store/in-parallel';
import { listPage } from '../store/listing';
import { Refusal } from '../store/request';
import { dayOf } from '../time/dates';
import type { TransferSetup } from '../transfer/program';
import { openService, type Service } from '../transfer/service';
import { bookingDayOf, ledgerAccountOf } from './accounts';
import { type FileBucket, openFileBucket } from './bucket';
import { caseIdOf, caseWrites, findCase } from './cases';
import { FILES_PREFIX, MAX_FILE_BYTES, READ_JOB } from './definition';
import type { Entry } from './entries';
import { type BankFile, type Break, getFile, type PageResult, type StatementResult } from './files';
import { readBankFile } from './formats/file';
import type { BankFormat, ReadStatement } from './formats/port';
import { reconcileWrite } from './links';
import { PageEntries } from './page-entries';
import { settle, type Settled } from './settle';
import { unlinked } from './sides';
import { admit, assertNotRevised, type DatedStatement, finish, STATEMENT_DIFFERS } from './statements';

interface Cursor {
  /** The page that is being read, and the stage and step within it. */
  readonly at: readonly [page: number, stage: number, step: number];
  /** For the first `MAX_RESULTS` pages. */
  readonly results: PageResult[];
}

const STEPS_PER_SAVE = 500;
const STEPS_AT_ONCE = 8;
// With these, a file's item stays well under 400 KB.
const MAX_RESULTS = 200;
const MAX_BREAKS = 500;
const MAX_FLAWS = 4;
const MAX_PROBLEM_LENGTH = 500;
const MIGRATION_WAIT_MS = 5_000;

export function readerHandler(
  setup: TransferSetup,
  formats: readonly BankFormat[] = [],
  service = openService(setup),
  bucket = openFileBucket(setup),
): JobHandler {
  return jobHandler<Cursor | string>(service, READ_JOB, async (turn) => {
    // An entry that an earlier release booked must be known before any file shows it again.
    if (!(await hasBankEntries(service.state)))
      return { until: service.store.clock.now() + MIGRATION_WAIT_MS };
    if (turn.id === READ_JOB.name) return matchWaiting(service, turn as Turn<string>);
    return readFile(service, bucket, formats, turn as Turn<Cursor>);
  });
}

/** What an entry that quotes a payout waits for, such as the rail's word, may come with no file. */
async function matchWaiting(service: Service, turn: Turn<string>): Promise<TurnEnd> {
  const waiting = unlinked<Entry>(service.state, 'entries', ({ transferId }) => transferId !== undefined);
  const { items, next } = await listPage(service.state, waiting, { after: turn.cursor, limit: 25 });
  for (const { id, float } of items)
    if ((await settle(service, id)).entry.link)
      await service.store.commit(() => [reconcileWrite(service, float)]);
  if (next) await turn.save(next);
  return next ? 'more' : 'done';
}

async function readFile(
  service: Service,
  bucket: FileBucket,
  formats: readonly BankFormat[],
  turn: Turn<Cursor>,
): Promise<TurnEnd> {
  const { state, store, config } = service;
  let file = await getFile(state, turn.id);
  const end = async (outcome: Partial<BankFile>, floats: readonly string[] = []): Promise<TurnEnd> => {
    const { id: fileId, name } = file;
    const { caseId, problem = '' } = outcome;
    const details = { fileId, file: name, problem };
    const cases = caseId
      ? caseWrites(service, caseId, { reason: 'file_unreadable', details }, await findCase(service, caseId))
      : [];
    const { kind } = await store.commit(() => [
      state.put({ ...file, ...outcome }),
      ...cases,
      ...floats.map((float) => reconcileWrite(service, float)),
    ]);
    return kind === 'committed' ? 'done' : 'more';
  };

  let statements: DatedStatement[];
  try {
    const bytes = await bytesOf(bucket, file);
    const sha256 = createHash('sha256').update(bytes).digest('hex');
    if (!file.sha256) {
      await bucket.put(FILES_PREFIX + sha256, bytes);
      file = { ...file, sha256, bytes: bytes.length };
      await store.commit(() => [state.put(file, { expression: 'attribute_not_exists(sha256)' })]);
    }
    statements = (await readBankFile(bytes, formats)).map((statement) => dated(service, statement, file));
    if (file.origin.channel === 'upload' && !file.revised && !turn.cursor)
      for (const statement of statements) await assertNotRevised(service, statement);
  } catch (error) {
    const problem = String((error as Error).message).slice(0, MAX_PROBLEM_LENGTH);
    if (error instanceof Refusal && error.code === STATEMENT_DIFFERS)
      return end({ status: 'refused', problem });
    if (!hasName(error, 'UnreadableFile')) throw error;
    // Nobody is waiting for the answer to a file from the bank.
    return end({
      status: 'unreadable',
      problem,
      caseId: file.origin.channel === 'inbox' ? caseIdOf(file.id) : undefined,
    });
  }

  const results = turn.cursor?.results ?? [];
  let [page, stage, step] = turn.cursor?.at ?? [0, 0, 0];
  for (let statement; (statement = statements[page]); [page, stage] = [page + 1, 0]) {
    const admission = await admit(service, statement, file);
    const result = results[page] ?? emptyResult(admission.isNew, admission.breaks);
    if (page < MAX_RESULTS) results[page] = result;
    const stages = admission.isTaken ? new PageEntries(service, statement, file, admission).stages : [];
    for (let steps; (steps = stages[stage]); [stage, step] = [stage + 1, 0]) {
      while (step < steps.length) {
        for (const done of await inParallel(STEPS_AT_ONCE, steps.slice(step, (step += STEPS_PER_SAVE))))
          tally(result, done, results);
        if (step < steps.length || !turn.hasTime()) await turn.save({ at: [page, stage, step], results });
        if (!turn.hasTime()) return 'more';
      }
    }
    result.waitingFor = (await finish(service, statement, admission)) ?? null;
  }

  const floatOf = ({ account, currency }: DatedStatement): string | undefined =>
    ledgerAccountOf(config.bankAccounts ?? {}, account, currency);
  const shown = statements.slice(0, MAX_RESULTS).map((statement, at): StatementResult => {
    const { id, kind, account, currency, entries, net, addsUp, flaws, closedOn = null } = statement;
    const header = { id, kind, account, page: statement.page, currency, entries, net, addsUp, closedOn };
    return {
      ...header,
      ...(results[at] as PageResult),
      flaws: flaws.slice(0, MAX_FLAWS),
      float: floatOf(statement) ?? null,
    };
  });
  const floats = [...new Set(statements.flatMap((statement) => floatOf(statement) ?? []))];
  return end({ status: 'read', statements: shown, statementCount: statements.length }, floats);
}

async function bytesOf(bucket: FileBucket, { sources, sha256, bytes = 0 }: BankFile): Promise<Buffer> {
  if (bytes > MAX_FILE_BYTES)
    throw new UnreadableFile(
      `The file is over ${MAX_FILE_BYTES / 1e6} MB. Zip it, or ask the bank for shorter periods.`,
    );
  const parts = [];
  for (const source of sha256 ? [{ key: FILES_PREFIX + sha256 }] : sources) {
    const part = await bucket.get(source);
    if (!part)
      throw new UnreadableFile(`${source.key} was never uploaded, or has been deleted. Send the file again.`);
    parts.push(part);
  }
  return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
}

/** An entry with no day of its own has its statement's, or else the day on which its file came. */
function dated({ config }: Service, statement: ReadStatement, { receivedAt }: BankFile): DatedStatement {
  const otherwise = statement.closedOn ?? dayOf(Date.parse(receivedAt));
  const lines = statement.lines.map((line) => ({
    ...line,
    bookedOn: bookingDayOf(config, statement.account, line) ?? otherwise,
    isDayGuessed: !(line.bookedOn ?? line.bookedAt ?? statement.closedOn) || undefined,
  }));
  return { ...statement, lines };
}

function emptyResult(changed: boolean, breaks: readonly Break[]): PageResult {
  const matched = { payout: 0, return: 0, deposit: 0, withdrawal: 0 };
  return { changed, matched, charges: 0, breakCount: breaks.length, breaks: [...breaks], waitingFor: null };
}

function tally(result: PageResult, done: readonly Settled[] | boolean, all: readonly PageResult[]): void {
  if (typeof done === 'boolean') result.changed ||= done;
  for (const { entry, isNew, itsCase } of typeof done === 'boolean' ? [] : done) {
    const { id: entryId, line, link, transferId } = entry;
    const isCredit = line.direction === 'credit';
    result.changed ||= isNew;
    if (link?.journalIds.some((id) => id.endsWith(':bank_charge'))) result.charges += Number(isNew);
    else if (link?.kind === 'journals')
      result.matched[transferId ? (isCredit ? 'return' : 'payout') : isCredit ? 'deposit' : 'withdrawal']++;
    if (!itsCase) continue;
    result.breakCount++;
    if (all.reduce((count, { breaks }) => count + breaks.length, 0) < MAX_BREAKS)
      result.breaks.push({ entry: line.entry, entryId, transferId, ...itsCase });
  }
}
