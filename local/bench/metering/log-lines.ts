// Powertools writes to the standard streams, where its lines would land among the results.

const POWERTOOLS_LINE = /^\{"(level|_aws)":/;

let listener: ((line: string) => void) | undefined;

/** Keeps the handlers' log and metric lines off the terminal from now on. */
export function divertLogLines(): void {
  for (const stream of [process.stdout, process.stderr]) {
    const write = stream.write.bind(stream) as (...written: unknown[]) => boolean;
    stream.write = (text: unknown, ...rest: unknown[]): boolean => {
      if (typeof text !== 'string' || !POWERTOOLS_LINE.test(text)) return write(text, ...rest);
      listener?.(text);
      return true;
    };
  }
}

/** The lines that are diverted while `work` runs. */
export async function linesDuring<Result>(work: () => Promise<Result>): Promise<[Result, string[]]> {
  const lines: string[] = [];
  listener = (line) => lines.push(line);
  try {
    return [await work(), lines];
  } finally {
    listener = undefined;
  }
}
