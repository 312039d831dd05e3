import '../../faults/quiet';
import { Command } from 'commander';
import pLimit from 'p-limit';
import { openEmulator } from '../../../local/emulator';
import { pointAtEmulator } from '../../../local/environment';
import { showProgress } from '../../../local/report';
import { closeBooks } from '../../reconciliation/books';
import { shardOf, wholeNumber } from '../../support/options';
import { play } from './play';

const PROGRESS_EVERY = 100;
// Runs that overlap share their requests to the emulator.
const AT_ONCE = 16;

const options = new Command('npm run test:statements --')
  .description("Imports a model bank's statements, follows each case's advice, and holds the five promises.")
  .option('--seed <number>', 'of the first history', wholeNumber, 1)
  .option('--count <number>', 'how many histories', wholeNumber, 2_000)
  .option('--renderings <number>', 'in how many ways each is shown', wholeNumber, 1)
  .option('--watch <n>', 'reconcile after every action in each nth history', wholeNumber, 10)
  .option('--shard <k/n>', 'only every nth history, for n processes to share the work', shardOf, [1, 1])
  .option('--replay <run>', 'play one run, as a failure prints it, and show its statements and cases')
  .parse()
  .opts();

async function replay(run: string) {
  if (!/^\d+\/\d+$/.test(run)) throw new Error('Give the run as a failure prints it, such as 17/0.');
  const { trace, problems } = await play(run, { everyAction: Number.parseInt(run) % options.watch === 0 });
  console.log([...trace, ...(problems.length > 0 ? problems : ['Every promise held.'])].join('\n'));
  return problems.length === 0;
}

async function playAll() {
  const { seed, count, renderings, shard, watch } = options;
  const cases = new Map<string, number>();
  let [histories, failed] = [0, 0];
  const playHistory = async (history: number) => {
    for (let rendering = 0; rendering < renderings; rendering++) {
      const { run, problems, reasons } = await play(`${history}/${rendering}`, {
        everyAction: history % watch === 0,
      });
      for (const reason of reasons) cases.set(reason, (cases.get(reason) ?? 0) + 1);
      if (problems.length === 0) continue;
      failed++;
      console.log(
        [`FAILED ${run}`, ...problems, `npm run test:statements -- --watch ${watch} --replay ${run}`].join(
          '\n  ',
        ),
      );
    }
    if (++histories % PROGRESS_EVERY === 0) console.log(`  ${histories} histories`);
  };
  const limit = pLimit(AT_ONCE);
  const indexes = Array.from({ length: count }, (_, index) => index).filter(
    (index) => index % shard[1] === shard[0] - 1,
  );
  await Promise.all(indexes.map((index) => limit(playHistory, seed + index)));
  const counts = [...cases].sort(([, a], [, b]) => b - a).map(([reason, times]) => `${reason} ${times}`);
  console.log(
    `${histories} histories, ${histories * renderings} runs, ${failed} failed\n  cases: ${counts.join(', ')}`,
  );
  return failed === 0;
}

async function main() {
  const emulator = await openEmulator({ dynamoDbOnly: true, progress: showProgress });
  pointAtEmulator(emulator.endpoint);
  try {
    process.exitCode = (await (options.replay === undefined ? playAll() : replay(options.replay))) ? 0 : 1;
  } finally {
    await closeBooks();
    await emulator.stop();
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
