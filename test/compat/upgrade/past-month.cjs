// Run in the folder of format 2's release. Its own code posts a journal on a past day, and seals the days since.
/* eslint-disable @typescript-eslint/no-require-imports */
const released = (path) => require(`${process.cwd()}/${path}`);
const { Ledger } = released('lambdas/ledger/ledger');
const { Store } = released('lambdas/store/store');
const { inPartition } = released('lambdas/store/table');
const { treasuryJournal } = released('test/ledger/history');
const { TestClock } = released('test/support/clock');
const { runSealer } = released('test/support/seals');

async function main(outputs, time) {
  const clock = new TestClock(time);
  const store = new Store(undefined, clock);
  const state = store.table(outputs.StateTable);
  await new Ledger(store, state, store.table(outputs.JournalsTable)).post(treasuryJournal());
  // The sweeper may have summed the past already, and will do so again.
  for (const checkpoint of await state.query({ key: inPartition('checkpoints') }))
    await store.commit(() => [state.delete(checkpoint)]);
  // It trusts its index after two runs that are 15 minutes apart.
  for (const minutes of [0, 16]) {
    clock.set(Date.now() + minutes * 60_000);
    await runSealer({
      store,
      state,
      setup: { tables: { journals: outputs.JournalsTable }, sealBucket: outputs.SealBucket },
    });
  }
}

void main(JSON.parse(process.argv[2]), process.argv[3]);
