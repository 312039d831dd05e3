import type { VNode } from 'preact';
import { shortened } from '../model/words';
import { link } from '../route';

const SECTION_OF_PREFIX = new Map([
  ['tr', 'transfers'],
  ['case', 'cases'],
  ['bat', 'batches'],
  ['apr', 'approvals'],
]);

/** An id, linked to its page if the console has one for its kind. An account opens into its transfers. */
export function ObjectLink({ id }: { id: string }): VNode {
  const prefix = /^([a-z]+)_[0-9a-f]+$/.exec(id)?.[1] ?? '';
  const section = SECTION_OF_PREFIX.get(prefix);
  const shown = <code title={id}>{shortened(id)}</code>;
  if (prefix === 'acc') return <a href={link('transfers', { q: id })}>{shown}</a>;
  return section ? <a href={link(`${section}/${id}`)}>{shown}</a> : shown;
}

/** A sentence of the API's, with the ids in it as links. */
export function WithObjectLinks({ text }: { text: string }): VNode {
  const parts = text.split(/\b([a-z]+_[0-9a-f]{24})\b/);
  return <>{parts.map((part, at) => (at % 2 === 1 ? <ObjectLink id={part} /> : part))}</>;
}
