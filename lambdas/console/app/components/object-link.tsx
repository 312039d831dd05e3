import type { VNode } from 'preact';
import { shortened } from '../model/words';
import { link } from '../route';

const SECTION_OF_PREFIX = new Map([
  ['tr', 'transfers'],
  ['case', 'cases'],
  ['apr', 'approvals'],
]);

/** An id, linked to its page if the console has one for its kind. */
export function ObjectLink({ id }: { id: string }): VNode {
  const section = SECTION_OF_PREFIX.get(/^([a-z]+)_[0-9a-f]+$/.exec(id)?.[1] ?? '');
  const shown = <code title={id}>{shortened(id)}</code>;
  return section ? <a href={link(`${section}/${id}`)}>{shown}</a> : shown;
}
