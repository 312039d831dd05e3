import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../local/command';
import { PACKAGE_ROOT } from '../../local/paths';
import type { Progress } from '../../local/report';

export const RELEASE = '748b467';

const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** Puts the release's files in a new folder, with the packages that its lock file names. */
export async function exportRelease(folder: string, progress: Progress) {
  progress(`Exporting ${RELEASE}`);
  mkdirSync(folder);
  const archive = `${folder}.tar`;
  const task = `export ${RELEASE}, which needs a clone with its history (git fetch --unshallow)`;
  await run(task, ['git', 'archive', '--output', archive, RELEASE], { cwd: PACKAGE_ROOT });
  await run('unpack the release', ['tar', '-xf', archive, '-C', folder]);
  if (hasPackagesOf(folder))
    return symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(folder, 'node_modules'));
  progress("Installing the release's packages, since some of ours have changed");
  await run("install the release's packages", ['npm', 'ci', '--ignore-scripts', '--include=dev'], {
    cwd: folder,
  });
}

function hasPackagesOf(folder: string) {
  const ours = readJson(PACKAGE_ROOT, 'package-lock.json').packages;
  const theirs = Object.entries<{ version: string }>(readJson(folder, 'package-lock.json').packages);
  return theirs.every(([path, { version }]) => path === '' || ours[path]?.version === version);
}
