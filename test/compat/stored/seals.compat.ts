import { journalKey, type StoredJournal } from '../../../lambdas/ledger/stored-journal';
import { audit } from '../../../lib/audit/audit';
import { runSealer } from '../../support/seals';
import { EACH_FORMAT } from './load';
import { openReleasedWorld } from './world';

describe.each(EACH_FORMAT)('format $format', (stored) => {
  test("the release's days are listed and sealed with no step by anyone, and a changed journal is then found", async () => {
    const { operator, service, clock, setup, runToRest } = await openReleasedWorld(stored);
    const releasedDays = [
      ...new Set(stored.linesOf('journals').map(({ postedAt }) => postedAt.S.slice(0, 10))),
    ].sort();
    // Transfers that the release reserved get their other journals from today's code.
    await runToRest();
    const all = await operator.ledger.journals().all();
    const idsOn = (day: string) => all.filter(({ postedAt }) => postedAt.startsWith(day)).map(({ id }) => id);

    clock.advance(2 * 86_400_000);
    await runSealer(service);

    const seals = await operator.ledger.seals().all();
    expect(all.length).toBeGreaterThan(stored.linesOf('journals').length);
    expect(seals.map(({ day }) => day)).toEqual(expect.arrayContaining(releasedDays));
    for (const { day, journals } of seals) {
      const listed = await operator.ledger.journals({ from: day, to: day }).all();
      expect(listed.map(({ id }) => id).sort()).toEqual(idsOn(day).sort());
      expect(journals).toBe(listed.length);
    }
    expect(await audit(operator)).toMatchObject({ differences: [], sealedDays: seals.length });

    const table = service.store.table(setup.tables.journals);
    const journal = (await table.get<StoredJournal>(journalKey(idsOn(releasedDays[0])[0]!)))!;
    await service.store.commit(() => [table.put({ ...journal, actor: 'someone-else' })]);
    expect((await audit(operator)).differences).toMatchObject([{ kind: 'seal', subject: releasedDays[0] }]);
  });
});
