import { BaseError } from 'viem';
import type { Connections } from '../connections';
import { Chain, describeChainError } from './chain';
import { EVM_SECRETS, type EvmOptions } from './definition';

/** Each call has a time limit of its own, and its errors never quote the node's URL. */
export type AskNode = <Answer>(question: (chain: Chain) => Promise<Answer>) => Promise<Answer>;

export function nodeOf(options: EvmOptions, connections: Connections): AskNode {
  const readRpcUrl = connections.secret(EVM_SECRETS.rpcUrl);
  return async (question) => {
    const chain = new Chain(options.rpcUrl ?? (await readRpcUrl()).trim(), options, connections.fetch);
    return question(chain).catch((error: unknown) => {
      throw error instanceof BaseError ? new Error(`The node failed: ${describeChainError(error)}`) : error;
    });
  };
}
