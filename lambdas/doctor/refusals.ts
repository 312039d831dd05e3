import { LEDGER_KEYS } from '../ledger/layout';
import { type Check, checked, failed, passed } from '../partners/checks';
import { hasName } from '../store/aws';
import type { Store } from '../store/store';
import type { Table } from '../store/table';
import type { Write } from '../store/write';
import { DOCTOR_KEY } from './layout';

// No item can meet it, so a write that IAM lets through still changes nothing.
const NEVER = { expression: 'attribute_exists(pk) AND attribute_not_exists(pk)' };
const CHANGE = { expression: 'REMOVE doctor' };

/** Tries what this function's role must not do. IAM answers before DynamoDB looks at a condition. */
export function refusalsCheck(store: Store, state: Table, journals: Table): Promise<Check> {
  const [nothing, noAccount] = [
    { pk: DOCTOR_KEY, sk: 'none' },
    { pk: `${LEDGER_KEYS.account}doctor`, sk: 'none' },
  ];
  const attempts: Record<string, Write[]> = {
    'change a journal': [journals.update(nothing, CHANGE, NEVER)],
    'delete a journal': [journals.delete(nothing, NEVER)],
    // In a sandbox the first is allowed, which shows that IAM judges every key of a transaction.
    'change a balance inside a transaction': [
      state.update(nothing, CHANGE, NEVER),
      state.update(noAccount, CHANGE, NEVER),
    ],
  };
  return checked('iam_refusals', 'Run this again.', async () => {
    const allowed: string[] = [];
    for (const [attempt, writes] of Object.entries(attempts)) {
      try {
        await store.commit(() => writes);
        allowed.push(attempt);
      } catch (error) {
        if (!hasName(error, 'AccessDeniedException')) throw error;
      }
    }
    return allowed.length === 0
      ? passed(`IAM did not let a function ${Object.keys(attempts).join(', or ')}.`)
      : failed(
          `IAM would let a function ${allowed.join(', and ')}. Nothing was changed.`,
          "Remove the policy that was added to the stack's roles or tables.",
        );
  });
}
