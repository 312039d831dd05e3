type Query = Readonly<Record<string, string | undefined>>;

/** What follows the `#`, so that a page can be linked to and a search reaches no server's log. */
export interface Route {
  readonly section: string;
  readonly id?: string;
  readonly query: URLSearchParams;
}

export function routeOf(hash: string): Route {
  const [, section, id, search] = /^#\/([\w-]+)(?:\/([^?]+))?\/?(?:\?(.*))?$/.exec(hash) ?? [];
  return { section: section ?? 'transfers', id, query: new URLSearchParams(search) };
}

/** An address in the console, without the query's empty values. */
export function link(page: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  const search = new URLSearchParams(given).toString();
  return search ? `#/${page}?${search}` : `#/${page}`;
}

export function go(page: string, query?: Query): void {
  location.hash = link(page, query);
}

const lastLists = new Map<string, string>();

export function rememberList(hash: string): void {
  const { section, id } = routeOf(hash);
  if (!id) lastLists.set(section, hash);
}

/** A section's list, with the search and filters that it was left with. */
export function lastLinkTo(section: string): string {
  return lastLists.get(section) || link(section);
}
