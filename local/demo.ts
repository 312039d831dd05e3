import { Counterpost, type Scenario } from '../lib/client';
import { transferText } from './demo-text';
import { LocalError } from './report';
import type { LocalStack } from '../lib/cli/stack-file';

const AMOUNT = { amount: '1000.00', currency: 'EUR' };

/** Sends one transfer that is paid and one that the rail rejects, prints both, and says how to go on. */
export async function runDemo(stack: LocalStack): Promise<void> {
  const client = new Counterpost({ url: stack.apiUrl, key: stack.clientKey });
  const operator = new Counterpost({ url: stack.apiUrl, key: stack.operatorKey });
  const { id: accountId } = await client.accounts.create({
    currency: 'EUR',
    holder: { name: 'Lena Fischer' },
  });
  await operator.accounts.deposit(accountId, {
    amount: { ...AMOUNT, amount: '2000.00' },
    reference: accountId,
  });

  async function show(title: string, expected: string, simulate?: Scenario): Promise<void> {
    const { id } = await client.transfers.create({
      accountId,
      beneficiary: { name: 'Amina Wanjiru', type: 'mobile_money', phone: '+254712345678' },
      send: AMOUNT,
      receiveCurrency: 'KES',
      simulate,
    });
    const transfer = await client.transfers.wait(id);
    console.log(`\n== ${title}\n\n${transferText(transfer, await operator.transfers.journals(id))}`);
    if (transfer.status !== expected) throw new LocalError(`${id} is ${transfer.status}, not ${expected}.`);
  }

  await show('A transfer that is paid', 'completed');
  await show('A transfer that the rail rejects', 'compensated', 'payout_rejected');
  const { balance } = await client.accounts.get(accountId);
  console.log(`
The sender deposited EUR 2000.00 and now has EUR ${balance.amount}.

== The stack is running

API           ${stack.apiUrl}
Console       ${stack.apiUrl}/console
Client key    ${stack.clientKey}
Operator key  ${stack.operatorKey}

Try:
  curl -H 'Authorization: Bearer ${stack.clientKey}' \\
    '${stack.apiUrl}/v1/transfers?accountId=${accountId}'`);
}
