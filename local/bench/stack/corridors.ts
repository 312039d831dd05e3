/** Each corridor of the benchmark's stack, from EUR, by the partners behind it. */
export const CORRIDORS = {
  sandbox: { to: 'KES', country: 'KE', phone: '+254712345678' },
  /** Partners that answer at once and keep no books, for timing. */
  instant: { to: 'UGX', country: 'UG', phone: '+256772123456' },
} as const;

export type CorridorName = keyof typeof CORRIDORS;
