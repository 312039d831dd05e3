import { findTarget } from '../../../lib/doctor/target';
import type { World } from './world';

/** Every probe but the one that tries what IAM must refuse. The trials use routes that the tour already calls. */
export async function doctor({ stack }: World) {
  const { probe, partners } = await findTarget({
    name: stack.stackName,
    endpoint: process.env.AWS_ENDPOINT_URL,
  });
  const checks = [...(await probe({ probe: 'rates' })), ...(await probe({ probe: 'conflict' }))];
  // The tour may leave a float empty, so either finding will do.
  expect(await probe({ probe: 'floats' })).toMatchObject([{ detail: expect.stringMatching(/ledger/) }]);
  checks.push(...(await probe({ probe: 'migrations' })));
  for (const partner of partners) checks.push(...(await probe({ probe: 'partner', partner })));

  expect(checks.filter(({ result }) => result === 'failed')).toEqual([]);
}
