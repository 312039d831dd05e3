import { CreateBucketCommand, S3Client } from '@aws-sdk/client-s3';
import { createAdapter as evm } from 'release/lambdas/partners/evm/adapter';
import { createAdapter as pawapay } from 'release/lambdas/partners/pawapay/adapter';
import { PartnerRecords } from 'release/lambdas/partners/records';
import { createAdapter as sepa } from 'release/lambdas/partners/sepa/adapter';
import { paymentIdOf } from 'release/lambdas/partners/sepa/ids';
import { samplePayment, sampleSettlement } from 'release/lib/testing/conformance';
import { CHAIN_ID, startChain } from 'release/test/partners/evm/anvil';
import { PawapayStandIn } from 'release/test/partners/pawapay/stand-in';
import { StandInBank } from 'release/test/partners/sepa/bank';
import { OUR_IBAN } from 'release/test/partners/sepa/bank-files';
import { storeSecrets } from 'release/test/partners/support/context';
import { TestClock } from 'release/test/support/clock';
import { openTables } from 'release/test/support/tables';
import { parseEther, parseGwei } from 'viem';
import { privateKeyToAddress } from 'viem/accounts';
import { BY_IBAN, RECIPIENT, WALLET_KEY } from '../partners';

/** What the built-in adapters remember. Each transfer's id says what became of its request. */
export async function writeAdapterRecords() {
  const { store, partners } = await openTables();
  const contextOf = (name: string, resources: object) => ({
    name,
    resources,
    clock: new TestClock(),
    records: new PartnerRecords(store, partners, name),
  });
  return {
    table: partners.name,
    sepa: await writeSepa(contextOf),
    evm: await writeEvm(contextOf),
    pawapay: await writePawapay(contextOf),
  };
}

async function writeSepa(contextOf) {
  const [s3, bucket] = [new S3Client({}), 'bank-files'];
  await s3.send(new CreateBucketCommand({ Bucket: bucket }));
  const bank = new StandInBank(s3, bucket);
  const options = { debtor: { name: 'Counterpost GmbH', iban: OUR_IBAN }, outboundPrefix: 'outbound/' };
  const rail = sepa(options, contextOf('sepa', { bucket }));
  const payment = (transferId: string) => samplePayment({ ...BY_IBAN, transferId });
  const paymentIds: Record<string, string> = {};
  for (const state of ['sent', 'received', 'paid', 'rejected', 'recalling']) {
    await rail.send(payment(state));
    paymentIds[state] = paymentIdOf(payment(state).key);
  }
  await bank.collect();
  await rail.readFile(await bank.accept(paymentIds.received));
  await rail.readFile(await bank.pay(paymentIds.paid));
  await rail.readFile(await bank.reject(paymentIds.rejected));
  await rail.recall(payment('recalling'));
  await rail.recall(payment('blocked'));
  return { options, paymentIds };
}

async function writeEvm(contextOf) {
  const chain = await startChain();
  try {
    const wallet = privateKeyToAddress(WALLET_KEY);
    await chain.client.setBalance({ address: wallet, value: parseEther('1') });
    await chain.mint(wallet, 1_000_000_000_000n);
    const options = {
      chainId: CHAIN_ID,
      token: chain.token,
      wallet,
      recipient: RECIPIENT,
      confirmations: 1,
      maxFeePerGasWei: String(parseGwei('100')),
      bumpAfterSeconds: 60,
      cancelAfterSeconds: 3_600,
      abandonAfterSeconds: 7_200,
      timeoutSeconds: 50,
    };
    const context = contextOf('evm', await storeSecrets({ privateKey: WALLET_KEY }));
    const usdc = evm({ ...options, rpcUrl: chain.url }, context);
    await usdc.send(sampleSettlement({ transferId: 'mined' }));
    await chain.mine();
    const { ref: minedHash } = await usdc.status(sampleSettlement({ transferId: 'mined' }));
    const { ref: pendingHash } = await usdc.send(sampleSettlement({ transferId: 'pending' }));
    await usdc.recall(sampleSettlement({ transferId: 'blocked' }));
    return { options, minedHash, pendingHash };
  } finally {
    await chain.stop();
  }
}

async function writePawapay(contextOf) {
  const standIn = await PawapayStandIn.start();
  const options = { product: 'remittances', providers: { KES: 'MPESA_KEN' }, timeoutSeconds: 30 };
  const context = contextOf('pawapay', await storeSecrets({ apiToken: standIn.token }));
  await pawapay({ ...options, baseUrl: standIn.server.url }, context).send(
    samplePayment({ transferId: 'sent' }),
  );
  await standIn.server.stop();
  return { options, payments: standIn.payments };
}
