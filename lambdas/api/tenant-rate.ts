import { secondsUntilAdmitted } from '../accounts/tenant-rate';
import type { Service } from '../transfer/service';
import { Problem } from './problem';

/** Counts a request for a transfer, and refuses one more than the tenant may make in a minute. */
export async function admitTransfer(service: Service, tenant: string): Promise<void> {
  const most = service.config.policy.transfersPerMinute;
  const seconds = most === 'unlimited' ? 0 : await secondsUntilAdmitted(service, tenant, most);
  if (seconds === 0) return;
  const detail = `A tenant may ask for ${most} transfers a minute. Send this again in ${seconds} s, with the same Idempotency-Key.`;
  throw new Problem(429, 'rate_limited', detail, { headers: { 'retry-after': `${seconds}` } });
}
