import type { TransactWriteCommandInput } from '@aws-sdk/lib-dynamodb';

type Action = NonNullable<TransactWriteCommandInput['TransactItems']>[number];

export interface Key {
  readonly pk: string;
  readonly sk: string;
}

export type Item = Record<string, unknown>;

/** An expression with the placeholders that it uses. DynamoDB refuses unused ones. */
export interface Expression {
  readonly expression: string;
  readonly names?: Readonly<Record<string, string>>;
  readonly values?: Readonly<Item>;
}

/** One action of a transaction. Modules supply these, and whoever joins them commits them together. */
export interface Write {
  readonly action: Pick<Action, 'Put' | 'Update' | 'Delete' | 'ConditionCheck'>;
  /** Names the business answer that a failed condition stands for, given the item as it was. */
  readonly refusal?: (current: Item | undefined) => string;
}

export const IS_NEW: Expression = { expression: 'attribute_not_exists(pk)' };
export const EXISTS: Expression = { expression: 'attribute_exists(pk)' };

export function attributeIs(name: string, value: unknown): Expression {
  return {
    expression: '#expected = :expected',
    names: { '#expected': name },
    values: { ':expected': value },
  };
}

export function refusedAs(refusal: string | NonNullable<Write['refusal']>, write: Write): Write {
  return { ...write, refusal: typeof refusal === 'string' ? () => refusal : refusal };
}

export type CommitOutcome =
  | { readonly kind: 'committed' }
  /** `index` is the first write whose condition failed, so put the write that detects a replay first. */
  | { readonly kind: 'condition_failed'; readonly index: number; readonly refusal?: string };
