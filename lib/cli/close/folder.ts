import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import type { Counterpost, MonthDetail, Pack } from '../../client';
import { CliError } from '../../output/errors';

interface Saving {
  readonly folder: string;
  /** Under the company's own codes, in place of the pack's. */
  readonly summary?: string;
  readonly progress: (message: string) => void;
}

type Heading = Pick<MonthDetail, 'month' | 'close'>;

const MANIFEST = 'manifest.json';

/** Refuses a folder that could not take the pack, so that this is known before the month is locked. */
export async function checkFolder(folder: string, { month, close }: Heading): Promise<void> {
  if (isInUse(folder)) {
    const known = manifestIn(folder);
    if (close && known?.month === month && isDeepStrictEqual(known.close, close)) return;
    throw new CliError('folder_in_use', `${folder} holds something else. Name another folder with --out.`);
  }
  await rm(await draftFor(folder), { recursive: true });
}

/**
 * The folder appears whole or not at all. One that is there is never changed: its files are compared with those
 * of today.
 */
export async function savePack(
  client: Counterpost,
  pack: Pack,
  { folder, summary, progress }: Saving,
): Promise<{ isNew: boolean; files: string[] }> {
  const draft = await draftFor(folder);
  try {
    const sha256: Record<string, string> = {};
    for (const { name, sha256: expected } of pack.files.filter(({ name }) => name !== MANIFEST)) {
      progress(`Writing ${name}`);
      const own = name === 'summary.csv' ? summary : undefined;
      sha256[name] = await writeFile(join(draft, basename(name)), own ?? client.months.packFile(pack, name));
      if (!own && sha256[name] !== expected)
        throw new CliError(
          'pack_damaged',
          `${name} does not have the hash that the pack lists, so nothing was saved.`,
        );
    }
    const listed = (await json(client.months.packFile(pack, MANIFEST))) as object;
    const manifest = `${JSON.stringify({ ...listed, sha256 }, null, 2)}\n`;
    const written = { ...sha256, [MANIFEST]: await writeFile(join(draft, MANIFEST), manifest) };
    const isNew = !isInUse(folder);
    if (isNew) await moveInto(draft, folder);
    else await assertHolds(folder, written);
    return { isNew, files: Object.keys(written) };
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

/** Beside the folder, since a rename cannot cross disks. It replaces the draft of a run that was killed. */
async function draftFor(folder: string): Promise<string> {
  const draft = `${folder}.counterpost-draft`;
  await mkdir(dirname(folder), { recursive: true });
  await rm(draft, { recursive: true, force: true });
  await mkdir(draft);
  return draft;
}

async function moveInto(draft: string, folder: string): Promise<void> {
  // Windows renames nothing onto a folder, even an empty one.
  if (existsSync(folder)) await rmdir(folder);
  await rename(draft, folder);
}

function isInUse(folder: string): boolean {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats !== undefined && (!stats.isDirectory() || readdirSync(folder).length > 0);
}

function manifestIn(folder: string): Partial<Heading> | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8')) as Partial<Heading>;
  } catch {
    return undefined;
  }
}

async function writeFile(path: string, content: string | AsyncIterable<string>): Promise<string> {
  const hash = createHash('sha256');
  const file = await open(path, 'wx');
  try {
    for await (const chunk of typeof content === 'string' ? [content] : content) {
      hash.update(chunk);
      await file.appendFile(chunk);
    }
    await file.sync();
  } finally {
    await file.close();
  }
  return hash.digest('hex');
}

async function assertHolds(folder: string, expected: Readonly<Record<string, string>>): Promise<void> {
  const differing: string[] = [];
  for (const [name, digest] of Object.entries(expected))
    if ((await digestOf(join(folder, name))) !== digest) differing.push(name);
  if (differing.length === 0) return;
  throw new CliError(
    'pack_differs',
    `The pack in ${folder} was left as it is, but differs from today's in ${differing.join(', ')}. ` +
      'It was edited, or written with another --map or by another release. To compare, write it again with --out.',
    undefined,
    { json: { differing } },
  );
}

async function digestOf(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
