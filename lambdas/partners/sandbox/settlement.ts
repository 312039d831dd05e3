import { formatMoney, type MoneyJson, parseMoney } from '../../money/amount';
import { sha256 } from '../../store/ids';
import type { AdapterFactory, SendAnswer, Settlement, SettlementRequest, WithFees } from '../ports';

interface SandboxSettlement {
  /** `blocked`: recalled before it arrived. `recovered`: sent, then paid back. */
  readonly state: 'unconfirmed' | 'sent' | 'recovered' | 'reverted' | 'blocked';
  readonly amount: MoneyJson;
  /** What the chain charged, once it is mined. */
  readonly gas?: MoneyJson;
}

/** The settlement partner's own account of one transfer, by key. */
export interface ChainBook {
  readonly settlements: Readonly<Record<string, SandboxSettlement>>;
  readonly healed?: boolean;
}

export const EMPTY_CHAIN_BOOK: ChainBook = { settlements: {} };

// 65,000 gas at 1.2 gwei: about what a token transfer uses.
const GAS: MoneyJson = formatMoney({ amountMinor: 65_000n * 1_200_000_000n, currency: 'ETH' });

type Edit = (current: SandboxSettlement | undefined, book: ChainBook) => SandboxSettlement;

export const createAdapter: AdapterFactory<Settlement> = (_options, { records }) => {
  async function change({ transferId, key }: SettlementRequest, edit: Edit): Promise<SandboxSettlement> {
    const after = await records.update<ChainBook>(transferId, (book = EMPTY_CHAIN_BOOK) => {
      const settlement = edit(book.settlements[key], book);
      return settlement === book.settlements[key]
        ? book
        : { ...book, settlements: { ...book.settlements, [key]: settlement } };
    });
    return after.settlements[key] as SandboxSettlement;
  }

  return {
    async send(request) {
      return answerAbout(await change(request, (current) => current ?? newSettlement(request)), request.key);
    },

    async status({ transferId, key }) {
      const settlement = (await records.get<ChainBook>(transferId))?.settlements[key];
      return settlement ? answerAbout(settlement, key) : { kind: 'not_found' };
    },

    async recall(request) {
      const settlement = await change(request, (current) => {
        if (!current) return { state: 'blocked', amount: formatMoney(request.amount) };
        // A slow transaction is mined just ahead of its cancellation, however late that comes.
        return current.state === 'unconfirmed' ? { ...current, state: 'sent', gas: GAS } : current;
      });
      return answerAbout(settlement, request.key);
    },

    async recover(request) {
      await change(request, (current, { healed }) => {
        if (current?.state === 'recovered') return current;
        if (request.simulate === 'recovery_down' && !healed)
          throw new Error('The sandbox settlement partner is down.');
        if (current?.state !== 'sent')
          throw new Error('The sandbox settlement partner was never paid under this key.');
        return { ...current, state: 'recovered' };
      });
      return { kind: 'recovered' };
    },
  };
};

function newSettlement({ simulate, amount }: SettlementRequest): SandboxSettlement {
  if (simulate === 'settle_slow') return { state: 'unconfirmed', amount: formatMoney(amount) };
  return {
    state: simulate === 'settle_reverted' ? 'reverted' : 'sent',
    amount: formatMoney(amount),
    gas: GAS,
  };
}

function answerAbout({ state, gas }: SandboxSettlement, key: string): WithFees<SendAnswer> {
  const ref = `0x${sha256(key)}`;
  const networkFees = gas ? [{ hash: ref, fee: parseMoney(gas) }] : [];
  switch (state) {
    case 'unconfirmed':
      return { kind: 'pending', ref };
    case 'sent':
    case 'recovered':
      return { kind: 'done', ref, networkFees };
    case 'reverted':
      return { kind: 'refused', code: 'settlement_reverted', boundToKey: true, ref, networkFees };
    case 'blocked':
      return { kind: 'refused', code: 'recalled', boundToKey: true };
  }
}
