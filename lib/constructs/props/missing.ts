import { LIMIT_NAMES, NO_LIMIT } from '../../../lambdas/controls/definition';
import type { CounterpostProps } from './props';

/** A choice that live mode has no default for. */
interface MissingProp {
  /** The props that would hold it. */
  readonly props: readonly string[];
  readonly error: string;
  /** What to add to the props. */
  readonly line: string;
}

export function missingLiveProps(props: CounterpostProps): MissingProp[] {
  return [...missingLimits(props), ...missingAlarms(props), ...missingSealRetention(props)];
}

function missingLimits({ corridors = [], controls: { limits = {} } = {} }: CounterpostProps): MissingProp[] {
  if (limits === NO_LIMIT) return [];
  const sent = [...new Set(corridors.map(({ from }) => from))];
  const unlimited = sent.filter((currency) => !LIMIT_NAMES.some((name) => limits[name]?.[currency]));
  if (unlimited.length === 0) return [];
  const amounts = unlimited.map((currency) => `${currency}: '10000'`).join(', ');
  return [
    {
      props: ['controls', 'controls.limits'],
      error: `controls.limits has nothing for ${unlimited.join(' or ')}, which a corridor sends. Give each a perTransfer, perDay or perMonth: an amount, or '${NO_LIMIT}'.`,
      line: `controls: { limits: { perDay: { ${amounts} } } },`,
    },
  ];
}

function missingAlarms({ alarms }: CounterpostProps): MissingProp[] {
  if (alarms?.email !== undefined || alarms?.topic) return [];
  return [
    {
      props: ['alarms', 'alarms.email', 'alarms.topic'],
      error: 'alarms.email or alarms.topic is missing, so nobody would hear an alarm.',
      line: "alarms: { email: 'on-call@example.com' },",
    },
  ];
}

function missingSealRetention({ sealRetentionYears }: CounterpostProps): MissingProp[] {
  if (sealRetentionYears !== undefined) return [];
  return [
    {
      props: ['sealRetentionYears'],
      error:
        "sealRetentionYears is missing. For that long nobody, not even the account's root user, can delete a day's seal or its bucket.",
      line: 'sealRetentionYears: 10,',
    },
  ];
}

export function linesToAdd(missing: readonly MissingProp[]): string[] {
  if (missing.length === 0) return [];
  return [
    '',
    'Merge these lines into the props, with values of your own:',
    '',
    ...missing.map(({ line }) => `  ${line}`),
    '',
    'If the stack is already running, first follow the upgrade steps in CHANGELOG.md: book each float, since',
    'transfers wait for one that is not booked, and keep the stack protected with `terminationProtection: true`.',
  ];
}
