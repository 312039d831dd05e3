import type { S3Event } from 'aws-lambda';
import { openAccount } from '../../../lambdas/accounts/accounts';
import { fundingReferenceOf } from '../../../lambdas/accounts/funding-reference';
import { READ_JOB } from '../../../lambdas/bank/definition';
import { type BankFile, getFile, inboxHandler } from '../../../lambdas/bank/files';
import { readerHandler } from '../../../lambdas/bank/reader';
import { readJobs } from '../../../lambdas/jobs/job';
import { JOURNALS_NUMBER, number as ENTRIES_NUMBER } from '../../../lambdas/migrations/010-bank.read';
import { STATUS_KEY } from '../../../lambdas/migrations/status';
import { Store } from '../../../lambdas/store/store';
import type { TransferConfig } from '../../../lambdas/transfer/definition';
import type { TableNames } from '../../../lambdas/transfer/program';
import { openService, type Service } from '../../../lambdas/transfer/service';
import { clientThrough, type DynamoSend } from '../../../lib/testing/faults/dynamo';

const HOLDER = 'Lena Fischer';

/** The inbox's two handlers in this process. A variable stands in for S3. */
export class Inbox {
  private readonly service: Service;
  private readonly references: string[] = [];
  private files = 0;

  constructor(config: TransferConfig, tables: TableNames, send: DynamoSend) {
    const setup = { config, adapters: {}, tables };
    this.service = openService(setup, new Store(clientThrough(send)), { start: () => Promise.resolve() });
  }

  async open(accounts: number): Promise<this> {
    const { store, state } = this.service;
    const migrated = { ...STATUS_KEY, deployedAt: 0, done: new Set([ENTRIES_NUMBER, JOURNALS_NUMBER]) };
    await store.commit(() => [state.put(migrated)]);
    while (this.references.length < accounts) {
      const { id } = await openAccount(this.service, {
        tenant: 'bench',
        currency: 'EUR',
        holder: { name: HOLDER },
      });
      this.references.push(fundingReferenceOf(id));
    }
    return this;
  }

  /** A day's camt.053 of credits. One in ten quotes no account, and becomes a case. */
  statement(day: string, entries: number, eurosOf: (index: number) => number): Buffer {
    const money = (euros: number): string => `<Amt Ccy="EUR">${euros}.00</Amt><CdtDbtInd>CRDT</CdtDbtInd>`;
    const balance = (type: string, euros: number): string =>
      `<Bal><Tp><CdOrPrtry><Cd>${type}</Cd></CdOrPrtry></Tp>${money(euros)}<Dt><Dt>${day}</Dt></Dt></Bal>`;
    const indexes = Array.from({ length: entries }, (_, index) => index);
    const credits = indexes.map((index) => {
      const text = index % 10 === 9 ? `Invoice ${index}` : this.references[index % this.references.length];
      return Buffer.from(
        `<Ntry>${money(eurosOf(index))}<Sts><Cd>BOOK</Cd></Sts><BookgDt><Dt>${day}</Dt></BookgDt>` +
          `<AcctSvcrRef>${day}-${index}</AcctSvcrRef><NtryDtls><TxDtls><Refs><EndToEndId>E2E-${day}-${index}</EndToEndId></Refs>` +
          `${money(eurosOf(index))}<RltdPties><Dbtr><Pty><Nm>${HOLDER}</Nm></Pty></Dbtr><DbtrAcct><Id>` +
          `<IBAN>NL91ABNA0417164300</IBAN></Id></DbtrAcct></RltdPties><RmtInf><Ustrd>${text}</Ustrd></RmtInf>` +
          '</TxDtls></NtryDtls></Ntry>\n',
      );
    });
    const [iban] = Object.keys(this.service.config.bankAccounts ?? {});
    const total = indexes.reduce((sum, index) => sum + eurosOf(index), 0);
    const start =
      '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"><BkToCstmrStmt><Stmt>' +
      `<Id>${day}</Id><Acct><Id><IBAN>${iban}</IBAN></Id></Acct>${balance('OPBD', 0)}${balance('CLBD', total)}`;
    return Buffer.concat([Buffer.from(start), ...credits, Buffer.from('</Stmt></BkToCstmrStmt></Document>')]);
  }

  /** From S3's event to the end of the job. */
  async deliver(bytes: Buffer): Promise<BankFile> {
    const { store, state, setup } = this.service;
    const object = { key: `inbox/${++this.files}.xml`, eTag: 'bench', size: bytes.length };
    await inboxHandler(store, state)({ Records: [{ s3: { bucket: { name: 'inbox' }, object } }] } as S3Event);
    const bucket = { get: () => Promise.resolve(bytes), put: () => Promise.resolve() };
    const read = readerHandler(setup, [], this.service, bucket);
    const id = (await readJobs(state, READ_JOB)).find(({ sk }) => sk !== READ_JOB.name)?.sk ?? '';
    for (;;) {
      await read({ id });
      const file = await getFile(state, id);
      if (file.status !== 'reading') return file;
    }
  }
}

/** A measure of a run that booked nothing would say nothing. */
export function assertBooked({ problem, statements: [result] }: BankFile, entries: number): void {
  if (result?.matched.deposit !== entries * 0.9 || result.breakCount !== entries * 0.1)
    throw new Error(
      `The statement was not booked as expected: ${problem ?? JSON.stringify(result).slice(0, 1_000)}`,
    );
}
