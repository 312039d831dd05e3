import type { Clock } from 'counterpost/runtime';
import type { Carrier, Factory, Mailer, Partners } from '../partners';
import { bank } from './bank';
import type { PartnerBooks } from './books';
import { ediGateway } from './edi';

/** Partners that exist only as their books, and follow each order's script. */
export function standIns(partners: PartnerBooks, clock: Clock): Partners {
  return {
    carrier: carrier(partners),
    bank: bank(partners),
    edi: ediGateway(partners, clock),
    mailer: mailer(partners),
    factory: factory(partners),
  };
}

function carrier(partners: PartnerBooks): Carrier {
  return {
    find: async (orderId) => (await partners.of(orderId)).shipment,
    book: (orderId) =>
      partners.change(orderId, (books) => {
        if (books.shipment) return books.shipment;
        const { carrier: script } = books.script;
        books.shipment = script === 'declines' ? 'declined' : script ? 'shipped' : 'booked';
        books.log.push(`carrier: ${books.shipment}`);
        return books.shipment;
      }),
    cancel: (orderId) =>
      partners.change(orderId, (books) => {
        if (!books.shipment) throw new Error(`The carrier has no booking for ${orderId}.`);
        const isBack = books.shipment === 'shipped' && books.script.carrier === 'brings_back';
        if (books.shipment !== 'booked' && !isBack) return books.shipment;
        books.shipment = isBack ? 'returned' : 'cancelled';
        books.log.push(`carrier: ${books.shipment}`);
        return books.shipment;
      }),
  };
}

function mailer(partners: PartnerBooks): Mailer {
  return {
    wasSent: async (orderId, key) => (await partners.of(orderId)).emails.some((sent) => sent.key === key),
    send: (orderId, email) =>
      partners.change(orderId, ({ emails, log }) => {
        if (emails.some(({ key }) => key === email.key)) return;
        emails.push(email);
        log.push(`email: ${email.text}`);
      }),
  };
}

function factory(partners: PartnerBooks): Factory {
  return {
    release: (orderId) =>
      partners.change(orderId, (books) => {
        if (books.batch) return books.batch;
        books.batch = books.script.factory === 'declines' ? 'declined' : 'running';
        books.log.push(`factory: ${books.batch}`);
        return books.batch;
      }),
    // A batch is over by the time that anyone asks after it.
    find: (orderId) =>
      partners.change(orderId, (books) => {
        if (books.batch !== 'running') return books.batch;
        books.batch = books.script.factory === 'scraps' ? 'scrapped' : 'finished';
        books.log.push(`factory: ${books.batch}`);
        return books.batch;
      }),
  };
}
