// Takes one file of so many entries through the inbox, and prints what that took. It has a process to itself,
// which is given its config so that it need not load the CDK.
import { join } from 'node:path';
import { MAX_PAYMENTS } from '../../../lambdas/bank/formats/limits';
import type { TransferConfig } from '../../../lambdas/transfer/definition';
import { diskTables } from './disk-tables';
import { assertBooked, Inbox } from './inbox';

const ACCOUNTS = 1_000;

async function main(entries: number, config: TransferConfig): Promise<void> {
  const tables = { state: 'state', journals: 'journals', partners: 'partners' };
  const inbox = await new Inbox(config, tables, diskTables(join(__dirname, 'tables'))).open(ACCOUNTS);
  const bytes = inbox.statement('2026-03-02', entries, (index) => 10 + (index % 997));
  const before = process.cpuUsage();
  const file = await inbox.deliver(bytes);
  const { user, system } = process.cpuUsage(before);
  if (entries <= MAX_PAYMENTS) assertBooked(file, entries);
  else if (!file.problem?.includes('payments')) throw new Error('A file past the limit was not refused.');
  const peakMegabytes = Math.round((process.resourceUsage().maxRSS * 1024) / 1e6);
  const megabytes = Math.round(bytes.length / 1e6);
  console.error(
    JSON.stringify({
      entries,
      megabytes,
      status: file.status,
      cpuSeconds: (user + system) / 1e6,
      peakMegabytes,
    }),
  );
}

void main(Number(process.argv[2]), JSON.parse(process.argv[3] ?? '') as TransferConfig);
