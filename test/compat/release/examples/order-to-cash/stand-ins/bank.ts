import { XMLParser } from 'fast-xml-parser';
import type { Bank } from '../partners';
import type { PartnerBooks } from './books';

interface Pain001 {
  Document: {
    CstmrCdtTrfInitn: {
      GrpHdr: { MsgId: string };
      PmtInf: { CdtTrfTxInf: { Amt: { InstdAmt: string }; CdtrAcct: { Id: { IBAN: string } } } };
    };
  };
}

export function bank(partners: PartnerBooks): Bank {
  return {
    find: async (orderId) => (await partners.of(orderId)).charge?.status,
    collect: (orderId, iban, { amount, currency }) =>
      partners.change(orderId, (books) => {
        if (!books.charge) {
          books.charge = {
            status: books.script.bank === 'declines' ? 'declined' : 'collected',
            iban,
            amount,
          };
          books.log.push(`bank: ${books.charge.status} ${currency} ${amount} from ${iban}`);
        }
        return books.charge.status;
      }),
    // It pays what the file says, and only when it is asked again.
    pay(orderId, pain001) {
      const { Document: file } = new XMLParser({ parseTagValue: false }).parse(pain001) as Pain001;
      const { GrpHdr: header, PmtInf: batch } = file.CstmrCdtTrfInitn;
      const { Amt: amount, CdtrAcct: account } = batch.CdtTrfTxInf;
      return partners.change(orderId, ({ payments, script, log }) => {
        const payment = payments[header.MsgId];
        if (!payment) {
          payments[header.MsgId] = { isPaid: false, iban: account.Id.IBAN, amount: amount.InstdAmt, pain001 };
          return 'pending';
        }
        if (payment.pain001 !== pain001) throw new Error(`The bank has another file named ${header.MsgId}.`);
        if (payment.isPaid) return 'paid';
        if (script.bank === 'rejects_refund') return 'rejected';
        payment.isPaid = true;
        log.push(`bank: paid EUR ${payment.amount} to ${payment.iban} by pain.001 ${header.MsgId}`);
        return 'paid';
      });
    },
  };
}
