import fc from 'fast-check';
import { check } from './check';
import { people, saveAs, saving } from './spreadsheet-model';

const seed = Number(process.env.SHEET_SEED ?? 12);
const numRuns = Number(process.env.SHEET_RUNS ?? 100);

test('whatever a spreadsheet does to a file, each row is read rightly, or the line and the cause are named', async () => {
  const ends = { read: 0, refused: 0 };
  const property = fc.asyncProperty(people, saving, async (list, how) => {
    const { code, json } = await check(await saveAs(list, how));
    ends[code === 0 ? 'read' : 'refused']++;
    const payments = (rows) => rows.map(({ phone, amount }) => `${phone} ${amount}`).sort();
    if (code === 0) expect(payments(json.rows)).toEqual(payments(list));
    else
      expect(json.error.problems[0]).toEqual({
        line: expect.any(Number),
        message: expect.stringMatching(/\w+ \w+/),
      });
  });
  await fc.assert(property, { seed, numRuns, unbiased: true, endOnFailure: true });
  expect(Math.min(ends.read, ends.refused)).toBeGreaterThan(numRuns / 5);
});
