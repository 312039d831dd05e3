import type { JobKind } from '../jobs/definition';

/** It recurs, so that it finds a new release's migrations, and those of a restored backup, by itself. */
export const MIGRATION_JOB: JobKind = { name: 'migrations', timeoutSeconds: 300, everyMinutes: 15 };

/** The stack's output that names the format of the code that it last deployed. */
export const FORMAT_OUTPUT = 'StoredFormat';

/** The environment variable that holds the id of the job's own stack. */
export const STACK_VARIABLE = 'COUNTERPOST_STACK_ID';
