import type { Case, CaseAction, Journal, Money, Transfer } from 'counterpost/client';
import { inWords, totalsOf } from './amounts';
import { entriesOf, type Entry, mirrored, movement, netOf, settledAmount, standing } from './journals';
import { stepsOf } from './steps';

/** A transfer with its journals in posting order. */
export interface Story {
  readonly transfer: Transfer;
  readonly journals: readonly Journal[];
}

/** What an action will do, to be read before it is confirmed. */
export interface Effect {
  readonly summary: string;
  /** The net change to the books once the saga has run on. */
  readonly entries: readonly Entry[];
  /** What will be posted, where the entries depend on answers that have yet to come. */
  readonly later?: string;
  /** What it costs if the operator is wrong. */
  readonly risk?: string;
}

const RETRY: Effect = {
  summary:
    'The saga runs again from where it stopped, with fresh deadlines, and follows what the partner says. ' +
    'Nobody is paid twice. If it sticks again, a new case opens.',
  entries: [],
  later:
    'If the rail has paid, the payout is booked. If not, each step is reversed and the sender is refunded.',
};

const RESOLVE: Effect = {
  summary: 'The case closes with your note. Post any correction as a journal first.',
  entries: [],
};

const OWED_MATTERS = ['recovery_open', 'paid_after_refund'];

/** Undefined for an action that this console does not know, which it must then not offer. */
export function effectOf(action: CaseAction, found: Case, story?: Story): Effect | undefined {
  if (action === 'retry') return story ? retry(story) : RETRY;
  if (action === 'resolve') return RESOLVE;
  if (!story) return undefined;
  const owed = OWED_MATTERS.includes(found.reason) ? found.amount : null;
  switch (action) {
    case 'approve':
      return approval(story);
    case 'decline':
      return { summary: 'The transfer ends as rejected. The sender is not told why.', entries: [] };
    case 'confirm_paid':
      return confirmedPayout(story);
    case 'confirm_not_paid':
      return {
        summary: `The transfer unwinds. ${refund(story)}`,
        entries: netOf(unwinding(story)),
        risk: 'If the rail did pay, the money has gone out twice. The rail is asked first, if it answers.',
      };
    case 'confirm_recovered':
      return owed ? lateRecovery(found, owed, story) : recovery(story);
    case 'write_off':
      return owed ? lateWriteOff(found, owed, story) : writeOff(story);
    default:
      return undefined;
  }
}

/** What a return of the whole payout does. A shortfall is booked on top of it. */
export function effectOfReturn(story: Story, shortfall?: Money): Effect {
  const loss = shortfall
    ? movement(shortfall, { from: railFloat(story), to: `expense.return_shortfall.${shortfall.currency}` })
    : [];
  return {
    summary: `The payout is reversed and the transfer unwinds. ${refund(story)}`,
    entries: netOf([...unwinding(story), ...loss]),
    risk: 'The rail is not asked. If the money did not come back, it has gone out twice.',
  };
}

export function effectOfBulkRetry(cases: readonly Case[]): Effect {
  const atStake = totalsOf(cases.flatMap(({ amount }) => amount ?? [])).map(inWords);
  return { ...RETRY, later: `${RETRY.later} At stake: ${atStake.join(' · ')}.` };
}

export function effectOfCancel(story: Story): Effect {
  const summary =
    'The saga turns back and recalls the payout, if one was sent. If the rail has paid, the transfer still ' +
    `completes. If not, each step is reversed and the sender keeps all ${inWords(story.transfer.send)}.`;
  return { summary, entries: netOf(unwinding(story)) };
}

function retry(story: Story): Effect {
  if (!story.transfer.failure) return { ...RETRY, later: 'Each step that is left posts its own journal.' };
  if (stepsOf(story.transfer).payout.isUnresolved) return RETRY;
  return {
    summary: `${RETRY.summary} If it works, the transfer unwinds. ${refund(story)}`,
    entries: netOf(unwinding(story)),
  };
}

function approval({ transfer: { send, receive } }: Story): Effect {
  const summary =
    `The transfer goes on at its quoted rate: ${inWords(send)} is taken from the sender, ` +
    `and ${inWords(receive)} is sent to the beneficiary.`;
  return { summary, entries: [], later: 'Each step posts its own journal, starting with the reserve.' };
}

function confirmedPayout(story: Story): Effect {
  const { receive } = story.transfer;
  return {
    summary: `The transfer completes: ${inWords(receive)} is booked as paid, and the sender is not refunded.`,
    entries: movement(receive, { from: railFloat(story), to: `liability.in_transit.${receive.currency}` }),
    risk: 'If the rail did not pay, nobody has the money. The rail is asked first, if it answers.',
  };
}

function recovery(story: Story): Effect {
  return {
    summary: `The settlement is booked as paid back, and the transfer unwinds. ${refund(story)}`,
    entries: netOf(unwinding(story)),
    risk: 'The partner is not asked. If the money has not arrived, the chain float is overstated.',
  };
}

function writeOff(story: Story): Effect {
  const { transfer, journals } = story;
  const settled = stepsOf(transfer).payout.isUnresolved ? undefined : settledAmount(journals);
  const lost = settled ?? transfer.receive;
  const from = settled ? `asset.float.chain.${settled.currency}` : railFloat(story);
  return {
    summary: `${inWords(lost)} is booked as our loss, and the transfer unwinds. ${refund(story)}`,
    entries: netOf([...unwinding(story), ...movement(lost, { from, to: lossAccount(lost) })]),
    risk: settled
      ? 'The settlement partner is no longer asked for the money.'
      : 'The beneficiary may have been paid as well. This is the one action that knowingly risks both.',
  };
}

function lateRecovery(found: Case, owed: Money, story: Story): Effect {
  const to = found.reason === 'recovery_open' ? `asset.float.chain.${owed.currency}` : railFloat(story);
  return {
    summary: `${inWords(owed)} is booked as having come back. The sender's balance does not change.`,
    entries: movement(owed, { from: accountOfDebt(found, owed, story), to }),
    risk: 'Nobody is asked. If the money has not arrived, the float is overstated.',
  };
}

function lateWriteOff(found: Case, owed: Money, story: Story): Effect {
  return {
    summary: `${inWords(owed)} stands as our loss. The sender's balance does not change.`,
    entries: netOf(movement(owed, { from: accountOfDebt(found, owed, story), to: lossAccount(owed) })),
  };
}

/** A payout that was written off before it turned out to be paid never became a receivable. */
function accountOfDebt({ reason }: Case, owed: Money, { transfer }: Story): string {
  if (reason === 'recovery_open') return `asset.receivable.settlement.${owed.currency}`;
  const wasWrittenOff = stepsOf(transfer).payout.back === 'written_off';
  return wasWrittenOff ? lossAccount(owed) : `asset.receivable.payout.${owed.currency}`;
}

function unwinding({ journals }: Story): Entry[] {
  const steps = standing(journals).filter(({ kind }) =>
    ['reserve', 'swap', 'settle', 'payout'].includes(kind),
  );
  return mirrored(entriesOf(steps));
}

function refund({ transfer }: Story): string {
  return `The sender gets ${inWords(transfer.send)} back, fees included.`;
}

function lossAccount({ currency }: Money): string {
  return `expense.write_off.${currency}`;
}

/** A corridor may name its own float, and the API shows it only in journals that have used it. */
function railFloat({ transfer, journals }: Story): string {
  const { currency } = transfer.receive;
  const used = entriesOf(journals.filter(({ kind }) => kind === 'settle' || kind === 'payout')).find(
    (entry) => entry.currency === currency && entry.account.startsWith('asset.'),
  );
  return used?.account ?? `the corridor's ${currency} float`;
}
