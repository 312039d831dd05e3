/** Keys are one person's if their names differ only in case, spaces and punctuation. */
export function personOf(keyName: string): string {
  return keyName.toLowerCase().replace(/[^a-z0-9]/g, '');
}
