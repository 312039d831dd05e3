import type { Store } from '../store/store';
import type { Table } from '../store/table';
import { PARTNER_RESOURCES_VARIABLE } from './definition';
import type { AdapterContext, AdapterFactory, Rail, Screening, Settlement } from './ports';
import { PartnerRecords } from './records';

interface Ports {
  readonly screening: Screening;
  readonly settlement: Settlement;
  readonly rail: Rail;
}

export interface AdapterModule {
  readonly port: keyof Ports;
  readonly createAdapter: AdapterFactory<unknown, never>;
  readonly options?: unknown;
}

export type AdapterModules = Readonly<Record<string, AdapterModule>>;
export type PartnerResources = Readonly<Record<string, Readonly<Record<string, string>>>>;

/** The adapters that one function was bundled with, each built when it is first needed. */
export class Adapters {
  private readonly built = new Map<string, unknown>();

  constructor(
    private readonly store: Store,
    private readonly table: Table,
    private readonly modules: AdapterModules,
    private readonly resources = JSON.parse(
      process.env[PARTNER_RESOURCES_VARIABLE] ?? '{}',
    ) as PartnerResources,
  ) {}

  has(port: keyof Ports, name: string): boolean {
    return Object.hasOwn(this.modules, name) && this.modules[name]?.port === port;
  }

  get<Port extends keyof Ports>(port: Port, name: string): Ports[Port] {
    const module = this.modules[name];
    if (!module || !this.has(port, name)) {
      throw new Error(
        `The ${port} partner ${name} is not deployed. Keep a partner until its transfers have ended.`,
      );
    }
    if (!this.built.has(name))
      this.built.set(name, module.createAdapter(module.options as never, this.contextOf(name)));
    return this.built.get(name) as Ports[Port];
  }

  contextOf(name: string): AdapterContext {
    return {
      name,
      clock: this.store.clock,
      records: this.records(name),
      resources: this.resources[name] ?? {},
    };
  }

  records(name: string): PartnerRecords {
    return new PartnerRecords(this.store, this.table, name);
  }
}
