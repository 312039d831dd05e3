import fc from 'fast-check';
import { SortedJournals } from '../../lib/export/sorted-journals';
import type { Journal } from '../../lib/client';

test('any journals come back oldest first, as often as they are read, however many runs they fill', () => {
  const times = fc.array(fc.integer({ min: 0, max: 50 }), { maxLength: 200, size: 'max' });
  fc.assert(
    fc.property(times, fc.integer({ min: 70, max: 5_000 }), (hours, runBytes) => {
      const journals = hours.map((hour, at) => ({
        id: `jr_${1000 + at}:é`,
        postedAt: new Date(hour * 3_600_000).toISOString(),
      }));
      const sorted = new SortedJournals('effective', runBytes);
      for (const journal of journals) sorted.add(journal as Journal);

      const expected = journals.toSorted((a, b) => Date.parse(a.postedAt) - Date.parse(b.postedAt));
      expect([[...sorted], [...sorted]]).toEqual([expected, expected]);
      sorted.close();
    }),
    { seed: 1, numRuns: 40 },
  );
});
