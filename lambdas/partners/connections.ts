import type { AdapterContext } from './ports';
import { secretReader } from './secrets';

/** How a built-in adapter reaches the outside. The fault runs and the benchmark put models here. */
export interface Connections {
  readonly fetch: typeof fetch;
  readonly secret: (name: string) => () => Promise<string>;
}

export function connectionsOf(context: AdapterContext): Connections {
  return { fetch, secret: (name) => secretReader(context, name) };
}
