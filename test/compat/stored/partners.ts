// What the writer and the tests of the adapters' records share.
import { keccak256, toHex } from 'viem';

export const WALLET_KEY = keccak256(toHex('A wallet that exists only on a test chain'));
export const RECIPIENT = `0x${'42'.repeat(20)}` as const;

export const BY_IBAN = {
  beneficiary: { type: 'iban', name: 'Zoë Müller', iban: 'NL91ABNA0417164300' },
  receive: { amountMinor: 995_15n, currency: 'EUR' },
} as const;
