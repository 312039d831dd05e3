/** The partition-key prefixes of pricing's items in the state table. IAM policies name them. */
export const PRICING_KEYS = { quote: 'quote#', market: 'market' } as const;

export const BREAKER_KEY = 'breakers';
