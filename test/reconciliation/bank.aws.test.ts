import { play } from './bank/play';

// A slice of `npm run test:statements`: a few histories, each shown in three ways.
const RUNS = [1, 2, 3, 4].flatMap((history) => [0, 1, 2].map((rendering) => `${history}/${rendering}`));

test.each(RUNS)("the books end as the bank's do in run %s", async (run) => {
  expect((await play(run)).problems).toEqual([]);
});
