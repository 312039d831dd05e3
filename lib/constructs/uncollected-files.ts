import type { Construct } from 'constructs';
import { UNCOLLECTED_FILES_JOB } from '../../lambdas/transfer/names';
import type { DeployedPartner } from './deployed-partners';
import { call, entry } from './entry';
import { JobFunction } from './jobs';
import type { TransferParts } from './transfer-saga';

/** Watches for files that these rails do not collect. */
export class UncollectedFiles extends JobFunction {
  constructor(
    scope: Construct,
    id: string,
    { tables, partners }: TransferParts,
    rails: readonly DeployedPartner[],
  ) {
    const names = rails.map(({ name }) => name);
    super(scope, id, {
      kind: UNCOLLECTED_FILES_JOB,
      state: tables.state,
      description: 'Counts the files that rails have not collected',
      source: entry(
        call('transfer/uncollected-files', 'uncollectedFilesHandler', partners.setup(rails), names),
      ),
      environment: tables.environment,
    });
    // A rail of a team's own may grant what `waitingFiles` needs for no other use.
    const listing = rails.map((rail) => ({ ...rail, writesRecords: [] }));
    partners.grant(this.function, listing, 'read');
  }
}
