import type { Money } from '../../money/amount';
import { sepaAmount, sepaIban, sepaId, sepaName, sepaText } from './sepa-rules';
import { writeDocument, type XmlContent, xmlDateTime } from './write-xml';

export const PAIN_001 = 'pain.001.001.09';

interface PostalAddress {
  readonly street?: string;
  readonly postalCode?: string;
  readonly town: string;
  /** ISO 3166 alpha-2. */
  readonly country: string;
}

export interface AccountOwner {
  readonly name: string;
  /** Upper case, without spaces. */
  readonly iban: string;
  readonly bic?: string;
  readonly address?: PostalAddress;
}

export interface CreditTransfer {
  /** Is the message's id, the batch's and the EndToEndId, so that an answer at any level names the payment. */
  readonly id: string;
  /** In milliseconds. */
  readonly createdAt: number;
  /** YYYY-MM-DD. */
  readonly executionDate: string;
  readonly amount: Money;
  readonly debtor: AccountOwner;
  /** On whose behalf the debtor pays. */
  readonly ultimateDebtorName?: string;
  readonly creditor: AccountOwner;
  readonly remittance?: string;
}

/** One SEPA credit transfer as a file. The same input gives the same bytes. Throws `NotSepa`. */
export function writePain001(transfer: CreditTransfer): string {
  const { debtor, creditor } = transfer;
  const id = sepaId(transfer.id);
  const amount = sepaAmount(transfer.amount);
  const totals = { NbOfTxs: '1', CtrlSum: amount.amount };
  const ultimateDebtor = sepaText(transfer.ultimateDebtorName, 70);
  const remittance = sepaText(transfer.remittance, 140);
  return writeDocument(PAIN_001, {
    CstmrCdtTrfInitn: {
      GrpHdr: {
        MsgId: id,
        CreDtTm: xmlDateTime(transfer.createdAt),
        ...totals,
        InitgPty: { Nm: sepaName(debtor.name, 'debtor') },
      },
      PmtInf: {
        PmtInfId: id,
        PmtMtd: 'TRF',
        // Asks for an entry of its own on the statement.
        BtchBookg: 'false',
        ...totals,
        PmtTpInf: { SvcLvl: { Cd: 'SEPA' } },
        ReqdExctnDt: { Dt: transfer.executionDate },
        Dbtr: party(debtor, 'debtor'),
        DbtrAcct: { Id: { IBAN: sepaIban(debtor.iban, 'debtor') } },
        DbtrAgt: agent(debtor.bic),
        ChrgBr: 'SLEV',
        CdtTrfTxInf: {
          PmtId: { EndToEndId: id },
          Amt: { InstdAmt: amount },
          UltmtDbtr: ultimateDebtor && { Nm: ultimateDebtor },
          CdtrAgt: creditor.bic ? agent(creditor.bic) : undefined,
          Cdtr: party(creditor, 'creditor'),
          CdtrAcct: { Id: { IBAN: sepaIban(creditor.iban, 'creditor') } },
          RmtInf: remittance && { Ustrd: remittance },
        },
      },
    },
  });
}

export function agent(bic: string | undefined): XmlContent {
  return { FinInstnId: bic ? { BICFI: bic } : { Othr: { Id: 'NOTPROVIDED' } } };
}

function party({ name, address }: AccountOwner, whose: string): XmlContent {
  return {
    Nm: sepaName(name, whose),
    PstlAdr: address && {
      StrtNm: sepaText(address.street, 70),
      PstCd: sepaText(address.postalCode, 16),
      TwnNm: sepaText(address.town, 35),
      Ctry: address.country,
    },
  };
}
