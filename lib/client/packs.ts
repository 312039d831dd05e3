import type { Pack } from '../../lambdas/api/types';
import { route, sleep, type Transport } from './transport';

const POLL_MS = { first: 200, longest: 3_000 };

export async function waitForPack(transport: Transport, month: string, signal?: AbortSignal): Promise<Pack> {
  const path = route`/v1/ledger/months/${month}/pack`;
  let pack = await transport.send<Pack>('PUT', path, {}, { signal });
  for (let pause = POLL_MS.first; pack.status === 'writing'; pause = Math.min(pause * 2, POLL_MS.longest)) {
    await sleep(pause, signal);
    pack = await transport.get<Pack>(path, { signal });
  }
  return pack;
}

export async function* packText(
  transport: Transport,
  { month, files }: Pack,
  name: string,
  signal?: AbortSignal,
): AsyncGenerator<string> {
  const file = files.find((each) => each.name === name);
  if (!file) throw new TypeError(`The pack of ${month} has no file ${name}.`);
  for (let part = 0; part < file.parts; part++) {
    const path = route`/v1/ledger/months/${month}/pack/${name}/${String(part)}`;
    yield (await transport.get<{ text: string }>(path, { signal })).text;
  }
}
