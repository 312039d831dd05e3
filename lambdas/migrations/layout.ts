/** The partition key of the one item in the state table that says which migrations are done. */
export const MIGRATIONS_KEY = 'migrations';
