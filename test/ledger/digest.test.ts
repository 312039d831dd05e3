import { DayDigest } from '../../lambdas/ledger/seals/digest';
import { hashOf } from '../../lambdas/ledger/seals/seal';
import type { JournalJson } from '../../lambdas/ledger/stored-journal';

const first: JournalJson = {
  id: 'jr_1:manual',
  kind: 'manual',
  transferId: null,
  reverses: null,
  description: 'Zoë’s "capital"',
  actor: 'ada',
  postedAt: '2026-03-02T09:00:00.000Z',
  entries: [
    { account: 'asset.float.bank.EUR', direction: 'debit', amount: '7.00', currency: 'EUR' },
    { currency: 'EUR', amount: '7.00', direction: 'credit', account: 'equity.capital.EUR' },
  ],
};
const second = { ...first, id: 'jr_2:manual', effectiveOn: '2026-03-01' };

// These were worked out in Python from docs/seals.md. If they change, every seal that exists is broken.
test.each([
  [first, second],
  [second, first],
])('a digest and its seal are as specified, in either order (%#)', (...journals) => {
  const digest = new DayDigest();
  for (const journal of journals) digest.add(journal);

  expect(digest.result).toEqual({
    journals: 2,
    digest: '79451b5e8dcda41169375c3230f46e13ccc774ddfb2becbb0c8488c5643cc493',
  });
  expect(
    hashOf({ day: '2026-03-02', ...digest.result, previous: null, sealedAt: '2026-03-03T01:00:00.000Z' }),
  ).toBe('0fd438e06c0cfd34ea7905cdae771b79c217fee850f8429e2611a3665dbe90a0');
});
