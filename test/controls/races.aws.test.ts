import { Approvals } from '../../lambdas/controls/approvals';
import { policyOf } from '../../lambdas/controls/policy';
import { eraserHandler } from '../../lambdas/erasure/eraser';
import { ERASURE_JOB } from '../../lambdas/erasure/layout';
import { eur, refusal } from '../api/world';
import { runJob } from '../support/jobs';
import { openControlled } from './world';

const perDay = (amount: string) => ({ limits: { perDay: { EUR: amount } } });

test("a raise is stale once a deploy has changed the stack's limits", async () => {
  const api = await openControlled(perDay('5000'));
  const path = `/v1/accounts/${await api.newAccount()}/limits`;
  const id = await api.ask('PATCH', path, { perDay: eur('5001'), note: 'Payroll' });
  Object.assign(api.service.config, { policy: policyOf(perDay('10')) });

  expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
  expect((await api.operator.get(path)).perDay.limit).toEqual(eur('10.00'));
});

test('a verdict on an approval that was read before its erasure does not bring the name back', async () => {
  const api = await openControlled(perDay('5000'), { config: { retentionDays: 0 } });
  const { service, setup } = api;
  const path = `/v1/accounts/${await api.newAccount()}`;
  const id = await api.ask('PATCH', `${path}/limits`, { perDay: eur('5001'), note: 'Payroll' });
  const approvals = new Approvals(service);
  const read = await approvals.get(id);
  expect(JSON.stringify(read)).toContain('Lena Fischer');
  await api.operator.post(`${path}/close`);
  await api.approve(await api.ask('POST', `${path}/erase`, {}));
  await runJob(service, ERASURE_JOB, eraserHandler(setup, service));

  await service.store.commit(() => [approvals.verdictWrite(read, { status: 'rejected' })]);

  expect(JSON.stringify(await approvals.get(id))).not.toContain('Lena Fischer');
  expect(await api.approve(id)).toMatchObject(refusal(409, 'approval_stale'));
});
