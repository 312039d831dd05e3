import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Dating, dayOfJournal } from '../../../lambdas/ledger/journal-day';
import type { Journal } from '../../client';

/** A journal as JSON text, which takes far less memory than its objects, after the key by which it sorts. */
type Row = readonly [key: string, json: string];
type Block = readonly [position: number, length: number];

interface Head {
  readonly row: Row;
  readonly rest: Iterator<Row, undefined>;
}

const ROWS_PER_RUN = 5_000;
const ROWS_PER_BLOCK = 25;

/** Any number of journals, oldest first. It sorts runs of them into a temporary file, and merges those. */
export class SortedJournals implements Iterable<Journal> {
  private readonly file: number;
  private readonly runs: Block[][] = [];
  private rows: Row[] = [];
  private size = 0;

  constructor(
    private readonly by: Dating,
    private readonly rowsPerRun = ROWS_PER_RUN,
  ) {
    const path = join(tmpdir(), `counterpost-${randomUUID()}`);
    this.file = openSync(path, 'wx+', 0o600);
    // The open file lives on without a name, so not even Ctrl-C leaves the ledger lying about.
    unlinkSync(path);
  }

  add(journal: Journal): void {
    const key = dayOfJournal(journal, this.by) + journal.postedAt + journal.id;
    if (this.rows.push([key, JSON.stringify(journal)]) === this.rowsPerRun) this.endRun();
  }

  close(): void {
    closeSync(this.file);
  }

  *[Symbol.iterator](): Iterator<Journal> {
    this.endRun();
    // The first row of each run, with the oldest last.
    const heads: Head[] = [];
    const advance = (rest: Head['rest']): void => {
      const row = rest.next().value;
      if (row) heads.splice(heads.findLastIndex((head) => head.row[0] > row[0]) + 1, 0, { row, rest });
    };
    for (const run of this.runs) advance(this.rowsOf(run));
    for (let head = heads.pop(); head; head = heads.pop()) {
      yield JSON.parse(head.row[1]) as Journal;
      advance(head.rest);
    }
  }

  private endRun(): void {
    const rows = this.rows.sort(([a], [b]) => (a < b ? -1 : 1));
    const run: Block[] = [];
    for (let start = 0; start < rows.length; start += ROWS_PER_BLOCK) {
      const bytes = Buffer.from(JSON.stringify(rows.slice(start, start + ROWS_PER_BLOCK)));
      writeFileSync(this.file, bytes);
      run.push([this.size, bytes.length]);
      this.size += bytes.length;
    }
    this.runs.push(run);
    this.rows = [];
  }

  private *rowsOf(run: readonly Block[]): Generator<Row, undefined> {
    for (const [position, length] of run) {
      const bytes = Buffer.alloc(length);
      readSync(this.file, bytes, 0, length, position);
      yield* JSON.parse(bytes.toString()) as Row[];
    }
  }
}
