import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Dating, journalOrder } from '../../lambdas/ledger/journal-day';
import type { Journal } from '../client';

interface Span {
  readonly start: number;
  readonly end: number;
}

/** A run's next journal, and what is left of the run. */
interface Head extends Span {
  readonly key: string;
  readonly journal: Journal;
}

// Ten times DynamoDB's largest item, so any journal fits.
const RUN_BYTES = 4_000_000;
const LENGTH_BYTES = 4;

/**
 * Any number of journals, oldest first. It sorts runs of them into a temporary file, each as its length and its
 * JSON, and merges those. A run is kept as bytes, since objects that live that long make the heap grow.
 */
export class SortedJournals implements Iterable<Journal> {
  private readonly file: number;
  private readonly runs: Span[] = [];
  private readonly buffer: Buffer;
  private buffered: (Span & { readonly key: string })[] = [];

  constructor(
    private readonly by: Dating,
    runBytes = RUN_BYTES,
  ) {
    this.buffer = Buffer.alloc(runBytes);
    const path = join(tmpdir(), `counterpost-${randomUUID()}`);
    this.file = openSync(path, 'wx+', 0o600);
    // The open file lives on without a name, so not even Ctrl-C leaves the ledger lying about.
    unlinkSync(path);
  }

  add(journal: Journal): void {
    const json = JSON.stringify(journal);
    const length = Buffer.byteLength(json);
    if (this.bufferedBytes + LENGTH_BYTES + length > this.buffer.length) this.endRun();
    const start = this.bufferedBytes;
    const textStart = this.buffer.writeUInt32BE(length, start);
    this.buffered.push({
      key: journalOrder(journal, this.by),
      start,
      end: textStart + this.buffer.write(json, textStart),
    });
  }

  close(): void {
    closeSync(this.file);
  }

  *[Symbol.iterator](): Iterator<Journal> {
    this.endRun();
    // With the oldest last.
    const heads: Head[] = [];
    const advance = (run: Span): void => {
      const head = this.headOf(run);
      if (head) heads.splice(heads.findLastIndex(({ key }) => key > head.key) + 1, 0, head);
    };
    this.runs.forEach(advance);
    for (let head = heads.pop(); head; head = heads.pop()) {
      yield head.journal;
      advance(head);
    }
  }

  private get bufferedBytes(): number {
    return this.buffered.at(-1)?.end ?? 0;
  }

  private endRun(): void {
    const start = this.runs.at(-1)?.end ?? 0;
    this.runs.push({ start, end: start + this.bufferedBytes });
    for (const span of this.buffered.sort((a, b) => (a.key < b.key ? -1 : 1)))
      writeFileSync(this.file, this.buffer.subarray(span.start, span.end));
    this.buffered = [];
  }

  private headOf({ start, end }: Span): Head | undefined {
    if (start === end) return undefined;
    readSync(this.file, this.buffer, 0, LENGTH_BYTES, start);
    const length = this.buffer.readUInt32BE();
    readSync(this.file, this.buffer, 0, length, start + LENGTH_BYTES);
    const journal = JSON.parse(this.buffer.toString('utf8', 0, length)) as Journal;
    return { key: journalOrder(journal, this.by), journal, start: start + LENGTH_BYTES + length, end };
  }
}
