import { randomBytes } from 'node:crypto';
import { newId } from '../../store/ids';
import { type Checkable, checked, failed, messageOf, passed, skipped } from '../checks';
import { connectionsOf } from '../connections';
import type { AdapterContext, PaymentRequest } from '../ports';
import { createAdapter as createScreening } from './adapter';
import { type HttpScreeningOptions, SIGNING_SECRET } from './definition';

export function createAdapter(
  options: HttpScreeningOptions,
  context: AdapterContext,
  connections = connectionsOf(context),
): Checkable {
  const screenWith = (secret: typeof connections.secret): Promise<{ kind: string }> =>
    createScreening(options, context, { ...connections, secret }).screen(madeUpRequest(context));
  return {
    async checks() {
      const verdict = await checked(
        'verdict',
        `Check the url, that the service admits the stack's address, and that it has the same ${SIGNING_SECRET}.`,
        async () => passed(`A made-up transfer was ${(await screenWith(connections.secret)).kind}.`),
      );
      const signature = await checked('signature', 'Run this again.', async () => {
        if (verdict.result !== 'passed') return skipped('The service gives no verdict on a signed request.');
        const anotherSecret = `whsec_${randomBytes(32).toString('base64')}`;
        try {
          await screenWith(() => () => Promise.resolve(anotherSecret));
        } catch (error) {
          if (!messageOf(error).includes('answered HTTP')) throw error;
          return passed('A request signed with another secret gets no verdict.');
        }
        return failed(
          'The service gave a verdict on a request signed with another secret.',
          'Make it verify the webhook-signature header.',
        );
      });
      return [verdict, signature];
    },
  };
}

function madeUpRequest({ clock }: AdapterContext): PaymentRequest {
  const transferId = newId('doctor');
  const money = { amountMinor: 100n, currency: 'EUR' };
  return {
    key: `${transferId}:screen`,
    transferId,
    acceptedAt: clock.now(),
    sender: { name: 'Counterpost Doctor' },
    beneficiary: { type: 'iban', name: 'Counterpost Doctor', iban: 'DE89370400440532013000' },
    send: money,
    fee: { ...money, amountMinor: 0n },
    rate: '1',
    receive: money,
    reference: 'A test by counterpost doctor. No money moves.',
  };
}
