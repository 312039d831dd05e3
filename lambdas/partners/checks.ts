import type { Money } from '../money/amount';
import type { PartnerTiming } from './definition';

/** One line of `counterpost doctor`. */
export interface Check {
  readonly name: string;
  /** `skipped` is for what could not be shown. It is never a pass. */
  readonly result: 'passed' | 'failed' | 'skipped';
  /** What was seen and, after a failure, the remedy. It holds no secret and no personal data. */
  readonly detail: string;
}

/** A corridor that names the partner. */
export interface ServedCorridor {
  readonly id: string;
  readonly minReceive: Money;
  readonly maxReceive: Money;
  readonly wholeUnits: boolean;
  /** The mobile-money providers that it lists, if any. */
  readonly providers: readonly string[];
}

/** What the stack expects of a partner. */
export interface CheckSubject {
  readonly corridors: readonly ServedCorridor[];
  readonly timing: PartnerTiming;
  /** The daily reconciliation asks it for its balance. */
  readonly reportsBalance?: boolean;
}

export interface Checkable {
  /** For `counterpost doctor`, on a live stack too: it must move no money, and may not write to `records`. */
  checks?(subject: CheckSubject): Promise<readonly Check[]>;
}

export type Finding = Omit<Check, 'name'>;

export const passed = (detail: string): Finding => ({ result: 'passed', detail });
export const skipped = (detail: string): Finding => ({ result: 'skipped', detail });
export const failed = (problem: string, remedy: string): Finding => ({
  result: 'failed',
  detail: `${problem.replace(/(?<![.?!])$/, '.')} ${remedy}`,
});

/** Runs one check. An error fails it, with `remedy`. */
export async function checked(name: string, remedy: string, find: () => Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await find()) };
  } catch (error) {
    return { name, ...failed(messageOf(error), remedy) };
  }
}

export function messageOf(error: unknown): string {
  const { message, code, name } = (error ?? {}) as Partial<NodeJS.ErrnoException>;
  return message || code || name || String(error);
}

/** Several findings as one, which has passed only if all have. */
export function worstOf(findings: readonly Finding[]): Finding {
  const worst = (['failed', 'skipped'] as const).find((each) =>
    findings.some(({ result }) => result === each),
  );
  return { result: worst ?? 'passed', detail: findings.map(({ detail }) => detail).join(' ') };
}
