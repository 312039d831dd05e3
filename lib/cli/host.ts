export interface Stream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** The process that the CLI runs in. */
export interface Host {
  readonly stdin?: NodeJS.ReadableStream & { readonly isTTY?: boolean };
  readonly stdout: Stream;
  readonly stderr: Stream;
  readonly env: Readonly<Record<string, string | undefined>>;
  cwd(): string;
}
