import { sha256 } from '../store/ids';

/** Format 2 kept the breaks between a name's words. Its key is read and written too, so that a rollback keeps the name taken. */
export function formerNameSortKey(name: string): string {
  const words = name
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [name];
  return `name#${sha256(words.join(' '))}`;
}
