import { versionFlaws, type XmlElement } from './read-xml';

export const PAIN_002_MESSAGE = 'CstmrPmtStsRpt';

export interface PaymentStatus {
  /** What the status is about, the most specific first: EndToEndId, batch, message. */
  readonly ids: readonly string[];
  readonly status: string;
  /** False if the status or its reasons were given for the whole file or batch. */
  readonly isOfTransaction: boolean;
  /** ISO's codes, the bank's own and free text, from every level. The text may hold personal data. */
  readonly reasons: readonly string[];
  readonly proprietaryReasons: readonly string[];
  readonly narratives: readonly string[];
}

export interface StatusReport {
  readonly originalMessageId?: string;
  /** Such as pain.001.001.09. */
  readonly originalMessageName?: string;
  readonly statuses: readonly PaymentStatus[];
  readonly flaws: readonly string[];
}

/** One status for each transaction listed, and for each batch or message that lists nothing under it. */
export function readPain002(message: XmlElement): StatusReport {
  const [group] = message.all('OrgnlGrpInfAndSts');
  if (!group) throw message.unreadable('has no OrgnlGrpInfAndSts');
  const originalMessageId = group.text('OrgnlMsgId');
  const originalMessageName = group.text('OrgnlMsgNmId');
  const flaws = versionFlaws(message, ['pain.002.001.03', 'pain.002.001.10']);
  if (!originalMessageId) flaws.push('The report has no OrgnlMsgId.');
  if (!originalMessageName) flaws.push('The report has no OrgnlMsgNmId.');

  const nested = (parent: XmlElement, name: string, above: Level): Level[] => {
    const levels = parent.all(name).flatMap((element) => {
      const level = levelOf(element, above);
      return name === 'TxInfAndSts' ? [level] : nested(element, 'TxInfAndSts', level);
    });
    return levels.length > 0 ? levels : [above];
  };
  const levels = nested(message, 'OrgnlPmtInfAndSts', levelOf(group));
  const statuses = levels.filter((level): level is PaymentStatus => level.status !== undefined);
  if (statuses.length < levels.length) flaws.push('The report lists a payment with no status.');
  return { originalMessageId, originalMessageName, statuses, flaws };
}

type Level = Omit<PaymentStatus, 'status'> & { readonly status?: string };

function levelOf(element: XmlElement, above?: Level): Level {
  const reasons = element.texts('StsRsnInf/Rsn/Cd');
  return {
    ids: [...element.texts('OrgnlEndToEndId', 'OrgnlPmtInfId', 'OrgnlMsgId'), ...(above?.ids ?? [])],
    status: element.text('TxSts', 'PmtInfSts', 'GrpSts') ?? above?.status,
    isOfTransaction: element.text('TxSts') !== undefined && (reasons.length > 0 || !above?.reasons.length),
    reasons: [...reasons, ...(above?.reasons ?? [])],
    proprietaryReasons: [...element.texts('StsRsnInf/Rsn/Prtry'), ...(above?.proprietaryReasons ?? [])],
    narratives: [...element.texts('StsRsnInf/AddtlInf'), ...(above?.narratives ?? [])],
  };
}
