import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, StreamViewType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Construct } from 'constructs';
import {
  DELETE_AT,
  type IndexLayout,
  JOURNAL_INDEXES,
  POSITION,
  STATE_INDEXES,
  TABLE_VARIABLES,
} from '../../lambdas/store/layout';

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

  constructor(scope: Construct, id: string) {
    super(scope, id);
    this.state = new DurableTable(this, 'State', {
      indexes: STATE_INDEXES,
      stream: StreamViewType.NEW_IMAGE,
      timeToLiveAttribute: DELETE_AT,
    });
    // The old image is what lets a journal that was changed be put back.
    this.journals = new DurableTable(this, 'Journals', {
      indexes: JOURNAL_INDEXES,
      stream: StreamViewType.OLD_IMAGE,
    });
    this.partners = new DurableTable(this, 'Partners');
    this.environment = {
      [TABLE_VARIABLES.state]: this.state.tableName,
      [TABLE_VARIABLES.journals]: this.journals.tableName,
      [TABLE_VARIABLES.partners]: this.partners.tableName,
    };
  }
}
