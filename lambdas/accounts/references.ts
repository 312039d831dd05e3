import { sha256 } from '../store/ids';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** Two references are the same if a person would read them so: case, spacing and invisible marks aside. */
export function foldReference(reference: string): string {
  return reference.replace(INVISIBLE, '').normalize('NFKC').replace(/\s+/g, ' ').trim().toUpperCase();
}

/** A reference may name a person, so keys and guards hold only this. */
export function referenceDigest(reference: string): string {
  return sha256(foldReference(reference));
}
