import type { Page } from '../../lambdas/api/types';
import type { Query, Transport } from './transport';

const LARGEST_PAGE = 200;

export interface ReadOptions {
  readonly signal?: AbortSignal;
}

/** Await it for one page, or loop over it with `for await` for every item. Nothing is sent before either. */
export class Listing<Item> implements PromiseLike<Page<Item>>, AsyncIterable<Item> {
  constructor(
    private readonly transport: Transport,
    private readonly path: string,
    private readonly query: Query = {},
    private readonly options: ReadOptions = {},
  ) {}

  then<Value = Page<Item>, Failure = never>(
    onPage?: ((page: Page<Item>) => Value | PromiseLike<Value>) | null,
    onError?: ((error: unknown) => Failure | PromiseLike<Failure>) | null,
  ): Promise<Value | Failure> {
    return this.page(this.query).then(onPage, onError);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Item> {
    let { cursor } = this.query;
    // A filtered page may be empty and still have a successor.
    do {
      const page = await this.page({ ...this.query, limit: this.query.limit ?? LARGEST_PAGE, cursor });
      yield* page.data;
      cursor = page.nextCursor ?? undefined;
    } while (cursor !== undefined);
  }

  /** Every item, or the first `most`. */
  async all(most = Infinity): Promise<Item[]> {
    const items: Item[] = [];
    for await (const item of this) if (items.push(item) >= most) break;
    return items.slice(0, most);
  }

  private page(query: Query): Promise<Page<Item>> {
    return this.transport.get(this.path, { ...this.options, query });
  }
}
