import {
  type Envelope,
  InvalidEdifact,
  messagesIn,
  type Party,
  readInterchange,
  type ReadSegment,
  valueOf,
} from './syntax';

/** `received` promises nothing: another CONTRL will follow. */
export type Verdict = 'accepted' | 'rejected' | 'received';

const VERDICTS = new Map<string, Verdict>([
  ['4', 'rejected'],
  ['7', 'accepted'],
  ['8', 'received'],
]);

/**
 * What a CONTRL says of an interchange of one message, or `undefined` if it answers another interchange.
 * It judges syntax only: "accepted" does not say that the customer agrees with the document.
 */
export function judgeContrl(bytes: Buffer, sent: Envelope): Verdict | undefined {
  const verdicts = messagesIn(readInterchange(bytes)).flatMap(([header, uci, ...rest]) => {
    if (valueOf(header, 1) !== 'CONTRL') throw new InvalidEdifact('The message is not a CONTRL.');
    if (uci?.tag !== 'UCI') throw new InvalidEdifact('The CONTRL has no UCI, so it names no interchange.');
    if (!isAbout(uci, sent)) return [];
    // Action 7 acknowledges the interchange except for the messages that a UCM rejects.
    const ofMessages = rest.filter(({ tag }) => tag === 'UCM').map((ucm) => verdictOf(valueOf(ucm, 2)));
    return [verdictOf(valueOf(uci, 3)), ...ofMessages];
  });
  return (['rejected', 'accepted', 'received'] as const).find((verdict) => verdicts.includes(verdict));
}

function isAbout(uci: ReadSegment, { reference, sender, recipient }: Envelope): boolean {
  const names = (element: number, party: Party): boolean =>
    party.every((value, component) => valueOf(uci, element, component) === value);
  return valueOf(uci, 0) === reference && names(1, sender) && names(2, recipient);
}

function verdictOf(action: string): Verdict {
  const verdict = VERDICTS.get(action);
  if (!verdict) throw new InvalidEdifact(`The CONTRL's action is "${action}", not 4, 7 or 8.`);
  return verdict;
}
