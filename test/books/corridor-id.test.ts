import { corridorErrorsOf } from '../../lambdas/pricing/corridor-errors';
import { SANDBOX_CORRIDORS } from '../../lib/constructs/partners/sandbox';

test('no corridor can take the name under which deposits are totalled', () => {
  expect(corridorErrorsOf({ ...SANDBOX_CORRIDORS[0]!, id: 'other' })).toEqual([
    expect.stringContaining('id must not be "other"'),
  ]);
});
