import { InvalidArgumentError } from 'commander';

// Parsers for the flags that the long runs share.

export function wholeNumber(text: string) {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number of up to nine digits.');
  return Number(text);
}

export function shardOf(text: string) {
  const [shard = 0, shards = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (shard < 1 || shard > shards) throw new InvalidArgumentError('Give it as 1/3, 2/3 or 3/3.');
  return [shard, shards];
}
