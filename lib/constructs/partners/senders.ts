import { runtimeModule } from '../bundled-function';

const BUILT_IN_RAILS = ['pawapay', 'sepa'];

/** What a step loads in place of an adapter's module: a built-in rail without its reader of callbacks or files. */
export function senderOf(module: string): string {
  const part = (rail: string, name: string): string =>
    require.resolve(runtimeModule(`partners/${rail}/${name}`));
  const builtIn = BUILT_IN_RAILS.find((rail) => part(rail, 'adapter') === module);
  return builtIn ? part(builtIn, 'sender') : module;
}
