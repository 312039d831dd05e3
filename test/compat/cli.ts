import type { Command } from 'commander';

interface Input {
  readonly required: boolean;
  readonly repeats: boolean;
  readonly choices?: readonly string[];
  readonly default?: unknown;
}

interface Flag extends Input {
  readonly short?: string;
  readonly value: 'none' | 'optional' | 'required';
  readonly conflicts: readonly string[];
}

/** Each command by its whole name, such as `counterpost transfers send`. */
export type CliSurface = Record<
  string,
  { arguments: (Input & { name: string })[]; flags: Record<string, Flag> }
>;

export function cliSurface(command: Command, parents: string[] = []): CliSurface {
  const own = {
    arguments: command.registeredArguments.map((argument) => ({
      name: argument.name(),
      required: argument.required,
      repeats: argument.variadic,
      choices: argument.argChoices,
      default: argument.defaultValue,
    })),
    flags: Object.fromEntries(
      command.options.map((option) => [
        option.long,
        {
          short: option.short,
          value: option.required ? 'required' : option.optional ? 'optional' : 'none',
          required: option.mandatory,
          repeats: option.variadic,
          choices: option.argChoices,
          default: option.defaultValue,
          // Commander has no public way to read these.
          conflicts: Reflect.get(option, 'conflictsWith'),
        },
      ]),
    ),
  };
  return Object.assign(
    {},
    ...[command.name(), ...command.aliases()].flatMap((name) => [
      { [[...parents, name].join(' ')]: own },
      ...command.commands.map((child) => cliSurface(child, [...parents, name])),
    ]),
  );
}

/** What would make a command line of the release fail, or mean something else. */
export function cliBreaks(released: CliSurface, current: CliSurface): string[] {
  return Object.entries(released).flatMap(([name, before]) => {
    const now = current[name];
    if (!now) return [`${name}: was removed`];
    const breaks: string[] = [];
    const note = (what: string, problems: string[]) =>
      breaks.push(...problems.map((problem) => `${name} ${what}: ${problem}`));

    before.arguments.forEach((old, index) => note(`<${old.name}>`, inputBreaks(old, now.arguments[index])));
    for (const added of now.arguments.slice(before.arguments.length))
      if (added.required) note(`<${added.name}>`, ['is new and required']);

    for (const [flag, old] of Object.entries(before.flags)) {
      const kept = now.flags[flag];
      note(flag, inputBreaks(old, kept));
      if (!kept) continue;
      if (old.short && old.short !== kept.short) note(flag, [`lost ${old.short}`]);
      if (old.value !== kept.value) note(flag, [`its value was ${old.value} and is ${kept.value}`]);
      for (const other of kept.conflicts)
        if (!old.conflicts.includes(other) && flagOf(other) in before.flags)
          note(flag, [`now conflicts with ${flagOf(other)}`]);
    }
    for (const [flag, added] of Object.entries(now.flags))
      if (added.required && !before.flags[flag]) note(flag, ['is new and required']);
    return breaks;
  });
}

const flagOf = (attribute: string) => `--${attribute.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

function inputBreaks(before: Input, now: Input | undefined): string[] {
  if (!now) return ['was removed'];
  const lost = (before.choices ?? ['any value']).filter((choice) => now.choices?.includes(choice) === false);
  const hasNewDefault = 'default' in before && JSON.stringify(before.default) !== JSON.stringify(now.default);
  return [
    now.required && !before.required && 'is now required',
    before.repeats && !now.repeats && 'no longer takes several values',
    lost.length > 0 && `no longer takes ${lost.join(', ')}`,
    hasNewDefault && 'has another default',
  ].filter((problem) => problem !== false);
}
