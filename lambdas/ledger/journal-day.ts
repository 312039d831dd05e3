/** The books go by the day on which a journal takes effect, and seals by the day on which it was posted. */
export type Dating = 'effective' | 'posted';

/** `YYYY-MM-DD` in UTC. A journal that was altered may have lost its time. */
export function dayOfJournal(
  { postedAt, effectiveOn }: { readonly postedAt: string; readonly effectiveOn?: string },
  by: Dating = 'effective',
): string {
  return String((by === 'effective' && effectiveOn) || postedAt).slice(0, 10);
}

/** Text that sorts journals oldest first. */
export function journalOrder(
  journal: { readonly id: string; readonly postedAt: string; readonly effectiveOn?: string },
  by: Dating,
): string {
  return [dayOfJournal(journal, by), journal.postedAt, journal.id].join('');
}
