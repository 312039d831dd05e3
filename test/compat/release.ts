import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../../local/command';
import { PACKAGE_ROOT, toolsFolder } from '../../local/paths';
import type { Progress } from '../../local/report';

/** Each release's commit, by the format that it stores. */
export const RELEASES = { 1: '748b467', 2: 'f0b322e' } as const;

const RELEASE = RELEASES[2];

const show = (commit: string, file: string) =>
  execFileSync('git', ['show', `${commit}:${file}`], {
    cwd: PACKAGE_ROOT,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });

/** Puts a release's files in a new folder, with the packages that its lock file names. */
export async function exportRelease(folder: string, progress: Progress, commit: string = RELEASE) {
  progress(`Exporting ${commit}`);
  mkdirSync(folder);
  const archive = `${folder}.tar`;
  const task = `export ${commit}, which needs a clone with its history (git fetch --unshallow)`;
  await run(task, ['git', 'archive', '--output', archive, commit], { cwd: PACKAGE_ROOT });
  await run('unpack the release', ['tar', '-xf', archive, '-C', folder]);
  const installed = await installPackages(hasPackagesOf(RELEASE, commit) ? RELEASE : commit, progress);
  symlinkSync(join(installed, 'node_modules'), join(folder, 'node_modules'));
}

function hasPackagesOf(commit: string, other: string) {
  const [ours, theirs] = [commit, other].map((each) => JSON.parse(show(each, 'package-lock.json')).packages);
  return Object.keys(theirs).every((path) => path === '' || ours[path]?.version === theirs[path].version);
}

/** Once for each commit. The folder gets its name only when it is whole. */
async function installPackages(commit: string, progress: Progress) {
  const folder = join(toolsFolder(), `packages-${commit}`);
  if (existsSync(folder)) return folder;
  progress(`Installing the packages of ${commit}`);
  mkdirSync(toolsFolder(), { recursive: true });
  const partial = mkdtempSync(`${folder}-`);
  try {
    for (const file of ['package.json', 'package-lock.json'])
      writeFileSync(join(partial, file), show(commit, file));
    const install = ['npm', 'ci', '--ignore-scripts', '--include=dev', '--no-audit'] as const;
    await run(`install the packages of ${commit}`, install, { cwd: partial });
    if (!existsSync(folder)) renameSync(partial, folder);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
  return folder;
}
