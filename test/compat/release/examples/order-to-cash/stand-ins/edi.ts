import type { Clock } from 'counterpost/runtime';
import {
  MESSAGE_REFERENCE,
  type Party,
  readInterchange,
  type Segment,
  valueOf,
  writeInterchange,
} from '../edifact/syntax';
import type { Delivery, EdiGateway } from '../partners';
import type { Interchange, OrderBooks, PartnerBooks } from './books';

const CONTRL_WORDS = { '4': 'rejected', '7': 'accepted', '8': 'received' };
const INVALID_VALUE = '12';

/** The gateway, and the customer's system behind it. */
export function ediGateway(partners: PartnerBooks, clock: Clock): EdiGateway {
  return {
    send(orderId, bytes) {
      const segments = readInterchange(bytes);
      const reference = valueOf(segments[0], 4);
      const code = valueOf(
        segments.find(({ tag }) => tag === 'BGM'),
        0,
      );
      const document = code === '381' ? 'credit_note' : 'invoice';
      const text = bytes.toString('latin1');
      return partners.change(orderId, (books) => {
        const interchange = (books.interchanges[reference] ??= { status: 'queued', text, document });
        if (interchange.text && interchange.text !== text) {
          throw new Error(`The gateway has another interchange named ${reference}.`);
        }
        return advance(books, interchange, clock.now());
      });
    },
    find: (orderId, reference) =>
      partners.change(orderId, (books) => {
        const interchange = books.interchanges[reference];
        return interchange && advance(books, interchange, clock.now());
      }),
    withdraw: (orderId, reference) =>
      partners.change(orderId, (books) => {
        const interchange = (books.interchanges[reference] ??= { status: 'queued' });
        if (interchange.status === 'queued') {
          interchange.status = 'withdrawn';
          books.log.push('edi: undelivered invoice withdrawn');
        }
        return advance(books, interchange, clock.now());
      }),
  };
}

/** Each question takes an interchange one stage on: first it is received, then it is judged. */
function advance({ script, log }: OrderBooks, interchange: Interchange, now: number): Delivery {
  const { status, document = 'invoice', action } = interchange;
  const name = document.replace('_', ' ');
  if (status === 'queued' && script.edi !== 'down') {
    interchange.status = 'delivered';
    if (script.edi !== `ignores_${document}`) interchange.action = '8';
    log.push(`edi: ${name} delivered`);
  } else if (status === 'delivered' && (action ?? '8') === '8' && script.edi !== `ignores_${document}`) {
    interchange.action = script.edi === `rejects_${document}` ? '4' : '7';
    log.push(`edi: CONTRL says ${name} ${CONTRL_WORDS[interchange.action]}`);
  }
  return { status: interchange.status, contrl: contrlFor(interchange, now) };
}

function contrlFor({ text, action }: Interchange, now: number): Buffer | undefined {
  if (!text || !action) return undefined;
  const [unb, unh] = readInterchange(Buffer.from(text, 'latin1'));
  const party = (element: number): Party => [valueOf(unb, element), valueOf(unb, element, 1)];
  const [sender, recipient, reference] = [party(1), party(2), valueOf(unb, 4)];
  // A rejection acknowledges the envelope and refuses the message, which a careless reader takes for a yes.
  const body: Segment[] = [['UCI', reference, sender, recipient, action === '4' ? '7' : action]];
  if (action === '4') body.push(['UCM', MESSAGE_REFERENCE, unh?.elements[1] ?? [], action, INVALID_VALUE]);
  const reply = { reference: `${reference.slice(1)}${action}`, sender: recipient, recipient: sender };
  return writeInterchange(reply, now, { type: ['CONTRL', 'D', '3', 'UN'], body });
}
