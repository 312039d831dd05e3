import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { randomUUID } from 'node:crypto';
import { parseEther } from 'viem';
import { createAdapter as evm } from '../../../lambdas/partners/evm/adapter';
import { createAdapter as pawapay } from '../../../lambdas/partners/pawapay/adapter';
import { PartnerRecords } from '../../../lambdas/partners/records';
import { createAdapter as sepa } from '../../../lambdas/partners/sepa/adapter';
import { samplePayment, sampleSettlement } from '../../../lib/testing/conformance';
import { startChain } from '../../partners/evm/anvil';
import { PawapayStandIn } from '../../partners/pawapay/stand-in';
import { StandInBank } from '../../partners/sepa/bank';
import { pain002 } from '../../partners/sepa/bank-files';
import { storeSecrets } from '../../partners/support/context';
import { TestClock } from '../../support/clock';
import { openTables, type TestTables } from '../../support/tables';
import { EACH_FORMAT } from './load';
import { BY_IBAN, RECIPIENT, WALLET_KEY } from './partners';

describe.each(EACH_FORMAT)('format $format', (stored) => {
  const { facts } = stored;
  let tables: TestTables;

  beforeAll(async () => {
    tables = await openTables();
    await stored.load({ adapters: tables.partners.name });
  });

  function contextOf(name: string, resources: Record<string, string>) {
    return {
      name,
      resources,
      clock: new TestClock(),
      records: new PartnerRecords(tables.store, tables.partners, name),
    };
  }

  test('SEPA writes no second file for a payment of the release, and takes the word of its bank', async () => {
    const [s3, bucket] = [new S3Client({}), `sepa-${randomUUID()}`];
    await s3.send(new CreateBucketCommand({ Bucket: bucket }));
    const bank = new StandInBank(s3, bucket);
    const rail = sepa(facts.sepa.options, contextOf('sepa', { bucket }));
    const payment = (transferId: string) => samplePayment({ ...BY_IBAN, transferId });

    expect(await rail.send(payment('paid'))).toMatchObject({ kind: 'done' });
    expect(await rail.send(payment('rejected'))).toMatchObject({ kind: 'refused', code: 'account_closed' });
    expect(await rail.send(payment('blocked'))).toMatchObject({ kind: 'refused', code: 'recalled' });
    expect(await rail.recall(payment('recalling'))).toMatchObject({ kind: 'pending' });
    for (const id of ['sent', 'received', 'recalling']) {
      expect(await rail.send(payment(id))).toMatchObject({ kind: 'pending' });
      expect(await rail.readFile!(await bank.deliver(pain002(facts.sepa.paymentIds[id], 'ACSC')))).toEqual([
        id,
      ]);
      expect(await rail.status(payment(id))).toMatchObject({ kind: 'done' });
    }
    await bank.collect();
    expect([bank.instructions, bank.recalls]).toEqual([[], []]);
  });

  test('the EVM adapter has the transaction that the release signed mined, and goes on to the next nonce', async () => {
    const { options, minedHash, pendingHash } = facts.evm;
    const chain = await startChain();
    try {
      await chain.client.setBalance({ address: options.wallet, value: parseEther('1') });
      await chain.client.setNonce({ address: options.wallet, nonce: 1 });
      await chain.mint(options.wallet, 1_000_000_000_000n);
      const usdc = evm(
        { ...options, rpcUrl: chain.url },
        contextOf('evm', await storeSecrets({ privateKey: WALLET_KEY })),
      );
      const send = (transferId: string) => usdc.send(sampleSettlement({ transferId }));

      expect(await send('mined')).toMatchObject({
        kind: 'done',
        ref: minedHash,
        networkFees: [{ hash: minedHash }],
      });
      expect(await send('blocked')).toMatchObject({ kind: 'refused', code: 'recalled' });
      await send('pending');
      await send('new');
      await chain.mine();

      expect(await send('pending')).toMatchObject({ kind: 'done', ref: pendingHash });
      expect(await chain.usdcOf(RECIPIENT)).toBe(2n * sampleSettlement().amount.amountMinor);
    } finally {
      await chain.stop();
    }
  }, 120_000);

  test('pawaPay is asked about a payment under the id and product that the release sent it with', async () => {
    const standIn = await PawapayStandIn.start();
    try {
      standIn.payments.push(...facts.pawapay.payments);
      for (const { id, request } of facts.pawapay.payments)
        standIn.wallets.book('KEN', 'Payout', `-${request.amount}`, id);
      standIn.finish('sent');
      const options = { ...facts.pawapay.options, product: 'payouts', baseUrl: standIn.server.url };
      const rail = pawapay(options, contextOf('pawapay', await storeSecrets({ apiToken: standIn.token })));

      expect(await rail.status(samplePayment({ transferId: 'sent' }))).toMatchObject({ kind: 'done' });
    } finally {
      await standIn.server.stop();
    }
  });
});
