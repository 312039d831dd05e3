import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, StreamViewType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Construct } from 'constructs';
import {
  DELETE_AT,
  type IndexLayout,
  JOURNAL_INDEXES,
  POSITION,
  STATE_INDEXES,
  STREAM_VIEWS,
  TABLE_VARIABLES,
} from '../../lambdas/store/layout';
import type { RestoredTable, RestoredTables } from './production/props';

export interface DurableTableProps {
  /** @default none */
  readonly indexes?: readonly IndexLayout[];
  /** @default no stream */
  readonly stream?: StreamViewType;
  /** @default nothing expires */
  readonly timeToLiveAttribute?: string;
}

/** A table keyed by `pk` and `sk` that outlives its stack. Renaming or moving one replaces it with an empty one. */
export class DurableTable extends Table {
  constructor(
    scope: Construct,
    id: string,
    { indexes = [], stream, timeToLiveAttribute }: DurableTableProps = {},
  ) {
    super(scope, id, {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      deletionProtection: true,
      removalPolicy: RemovalPolicy.RETAIN,
      stream,
      timeToLiveAttribute,
    });
    for (const { name, partitionKey, projects } of indexes) {
      this.addGlobalSecondaryIndex({
        indexName: name,
        partitionKey: { name: partitionKey, type: AttributeType.STRING },
        sortKey: { name: POSITION, type: AttributeType.STRING },
        ...(projects.length > 0
          ? { projectionType: ProjectionType.INCLUDE, nonKeyAttributes: [...projects] }
          : { projectionType: ProjectionType.KEYS_ONLY }),
      });
    }
  }
}

export class Tables extends Construct {
  /** Sagas, cases, accounts, totals, events and keys. Its stream feeds the outbox. */
  readonly state: Table;
  /** No role may update or delete from it, and its stream is watched in case one does. */
  readonly journals: Table;
  /** The adapters' own records, the sandbox partners' books among them. */
  readonly partners: Table;
  /** Names the tables for a function. */
  readonly environment: Readonly<Record<string, string>>;

  constructor(scope: Construct, id: string, restored?: RestoredTables) {
    super(scope, id);
    this.state = this.tableOf('State', restored?.state, {
      indexes: STATE_INDEXES,
      stream: StreamViewType[STREAM_VIEWS.state],
      timeToLiveAttribute: DELETE_AT,
    });
    this.journals = this.tableOf('Journals', restored?.journals, {
      indexes: JOURNAL_INDEXES,
      stream: StreamViewType[STREAM_VIEWS.journals],
    });
    this.partners = this.tableOf('Partners', restored?.partners);
    this.environment = {
      [TABLE_VARIABLES.state]: this.state.tableName,
      [TABLE_VARIABLES.journals]: this.journals.tableName,
      [TABLE_VARIABLES.partners]: this.partners.tableName,
    };
  }

  /** A table that a restored one replaces leaves the stack, and stays in the account. */
  private tableOf(id: string, restored?: Partial<RestoredTable>, props?: DurableTableProps): Table {
    if (!restored) return new DurableTable(this, id, props);
    // It keeps the released type. Only the methods that would change the table are missing.
    return Table.fromTableAttributes(this, id, {
      tableName: restored.name,
      tableStreamArn: restored.streamArn,
    }) as Table;
  }
}
