import { bankMovementsByReference } from '../../lambdas/accounts/bank-movements';
import { JournalList } from '../../lambdas/ledger/journal-list';
import { migrationHandler } from '../../lambdas/migrations/job';
import { unfinished } from '../../lambdas/migrations/migrate';
import { MIGRATION_JOB } from '../../lambdas/migrations/names';
import { readStatus } from '../../lambdas/migrations/status';
import { entriesOf, listPage } from '../../lambdas/store/listing';
import { transfersOf, transfersWithReference } from '../../lambdas/transfer/lists';
import { putItems, storedIn } from '../compat/stored/load';
import { enumerateFaults } from '../jobs/enumerate';
import { TestClock } from '../support/clock';
import { openTables } from '../support/tables';

const { linesOf, facts } = storedIn(1);

test("one of each of format 1's items is migrated once, whatever befalls any call", async () => {
  const items = linesOf('state');
  const terms = items.find((item) => item.terms?.M.reference);
  const marker = items.find((item) => /[a-z]/.test(item.movement?.M.reference.S ?? ''));
  const owners = [terms.terms.M.accountId.S, marker.sk.S].map((id) =>
    items.find(({ pk }) => pk.S === `account#${id}`),
  );
  const journal = linesOf('journals')[0];
  const from = await openTables({ clock: new TestClock(facts.now) });
  await putItems(from.state.name, [terms, marker, ...owners, items.find(({ sk }) => sk.S === 'key')]);
  await putItems(from.journals.name, [journal]);

  const happened = await enumerateFaults({
    from: { store: from.store, state: from.state, journals: from.journals },
    open: (run) => ({
      jobs: [
        [MIGRATION_JOB, migrationHandler({ ...run, deployment: async () => 'created', itemsPerPage: 4 })],
      ],
      async check() {
        const { state, journals } = run;
        expect(unfinished(await readStatus(state))).toEqual([]);
        const reference = marker.movement.M.reference.S.toUpperCase();
        expect(await bankMovementsByReference(run as never, reference)).toMatchObject([
          { id: marker.movement.M.id.S },
        ]);
        for (const list of [
          transfersOf(undefined),
          transfersWithReference('demo', terms.terms.M.reference.S),
        ])
          expect((await listPage(state, entriesOf(list), { limit: 5 })).items).toMatchObject([
            { pk: terms.pk.S },
          ]);
        const listed = await new JournalList(state, journals, { from: '2026-01-01' }).page({ limit: 5 });
        expect(listed.items).toMatchObject([{ id: `${journal.pk.S}:${journal.sk.S}` }]);
        const left = (await state.scanPage<{ sk: string; movement?: object }>({ limit: 50 })).items;
        expect(left.filter(({ sk, movement }) => sk === 'key' || movement)).toMatchObject([
          { v: 3 },
          { v: 3 },
        ]);
      },
    }),
  });

  expect(Object.keys(happened)).toEqual(
    expect.arrayContaining(['reply_lost', 'lost_then_down', 'conflict', 'index_lag']),
  );
}, 120_000);
