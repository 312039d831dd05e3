/** The partition key of the one item in the state table that says which migrations are done. */
export const MIGRATIONS_KEY = 'migrations';

/** The stack's output that names the format of the code that it last deployed. */
export const FORMAT_OUTPUT = 'StoredFormat';

/** The environment variable that holds the id of the job's own stack. */
export const STACK_VARIABLE = 'COUNTERPOST_STACK_ID';
