/**
 * Format 2 took statements from format 1's CLI, which sent fewer of a line's fields. It filed such an entry under
 * those fields alone, and marked it. Other items under that key only resemble the line.
 */
export function ifFiledByOldClient<T extends object>(filed: T | undefined): T | undefined {
  return filed && 'isFromFormerClient' in filed ? filed : undefined;
}
