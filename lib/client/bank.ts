import type * as api from '../../lambdas/api/types';
import { Listing, type ReadOptions } from './listing';
import { type CallOptions, route, sleep, type Transport } from './transport';

// The API's limits. The client imports nothing of the server's at run time.
const PART_BYTES = 4_000_000;
const MAX_PARTS = 25;
const POLL_MS = { first: 200, longest: 3_000, growth: 1.3 };

/** The bank's files. The stack keeps each whole, and reads it in the background. */
export class BankFiles {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Sends it in parts. Uploading the same file again books nothing twice. */
  async upload(
    bytes: Uint8Array,
    { name, revised, ...options }: CallOptions & { name: string; revised?: boolean },
  ): Promise<api.BankFile> {
    if (bytes.length === 0 || bytes.length > PART_BYTES * MAX_PARTS)
      throw new RangeError(
        bytes.length === 0
          ? 'The file is empty.'
          : `The file is over ${(PART_BYTES * MAX_PARTS) / 1e6} MB. Zip it, or ask the bank for shorter periods.`,
      );
    const parts: string[] = [];
    for (let start = 0; start < bytes.length; start += PART_BYTES) {
      const body = new Uint8Array(bytes.subarray(start, start + PART_BYTES));
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', body));
      const sha256 = [...digest].map((byte) => byte.toString(16).padStart(2, '0')).join('');
      await this.#transport.request('PUT', `/v1/bank-files/parts/${sha256}`, {
        body,
        contentType: 'application/octet-stream',
        signal: options.signal,
      });
      parts.push(sha256);
    }
    return this.#transport.send('POST', '/v1/bank-files', { name, parts, revised }, options);
  }

  get(id: string, options?: ReadOptions): Promise<api.BankFile> {
    return this.#transport.get(route`/v1/bank-files/${id}`, options);
  }

  /** Newest first, each with its first ten statements and no breaks. */
  list(query?: api.Paging, options?: ReadOptions): Listing<api.BankFile> {
    return new Listing(this.#transport, '/v1/bank-files', { ...query }, options);
  }

  /** Polls until it is no longer being read. Give a `signal` to stop sooner: the stack reads on. */
  async wait(id: string, options: ReadOptions = {}): Promise<api.BankFile> {
    for (let pause = POLL_MS.first; ; pause = Math.min(pause * POLL_MS.growth, POLL_MS.longest)) {
      const file = await this.get(id, options);
      if (file.status !== 'reading') return file;
      await sleep(pause, options.signal);
    }
  }
}

/** What the files have shown, and the journals that they have not. */
export class BankEntries {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  get(id: string, options?: ReadOptions): Promise<api.BankEntry> {
    return this.#transport.get(route`/v1/bank-entries/${id}`, options);
  }

  list(query?: api.BankEntryFilters & api.Paging, options?: ReadOptions): Listing<api.BankEntry> {
    return new Listing(this.#transport, '/v1/bank-entries', { ...query }, options);
  }

  /** Oldest first. */
  unlinkedJournals(
    query?: { float?: string } & api.Paging,
    options?: ReadOptions,
  ): Listing<api.UnlinkedJournal> {
    return new Listing(this.#transport, '/v1/unlinked-journals', { ...query }, options);
  }

  /** The entries must add up to the journals. */
  link(id: string, link: api.NewLink, options?: CallOptions): Promise<api.BankEntry> {
    return this.#transport.send('POST', route`/v1/bank-entries/${id}/link`, link, options);
  }

  /** It reverses nothing. */
  unlink(id: string, body: { note?: string } = {}, options?: CallOptions): Promise<api.BankEntry> {
    return this.#transport.send('POST', route`/v1/bank-entries/${id}/unlink`, body, options);
  }

  /** For an entry that the bank never booked, such as a duplicate. If it did, the amount is left over. */
  dismiss(id: string, body: { note: string }, options?: CallOptions): Promise<api.BankEntry> {
    return this.#transport.send('POST', route`/v1/bank-entries/${id}/dismiss`, body, options);
  }

  /** For a journal that no entry will show, such as an opening balance. */
  dismissJournal(
    id: string,
    body: { float: string; note: string },
    options?: CallOptions,
  ): Promise<api.UnlinkedJournal> {
    return this.#transport.send('POST', route`/v1/unlinked-journals/${id}/dismiss`, body, options);
  }

  book(id: string, booking: api.NewBooking, options?: CallOptions): Promise<api.BankEntry> {
    return this.#transport.send('POST', route`/v1/bank-entries/${id}/book`, booking, options);
  }

  /** What booking it would do. It does nothing. */
  dryRunBook(id: string, booking: api.NewBooking, options?: ReadOptions): Promise<api.DryRun> {
    return this.#transport.send('POST', route`/v1/bank-entries/${id}/book`, booking, {
      ...options,
      query: { dryRun: 'true' },
    });
  }
}
