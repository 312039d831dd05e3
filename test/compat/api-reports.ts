import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CompilerState, Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const ROOT = join(__dirname, '../..');
const WORK = join(ROOT, '.local/compat');

/** An API Extractor report for each entry point of package.json, by file name. */
export function apiReports(): Record<string, string> {
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK, { recursive: true });
  const emit = ['-p', 'tsconfig.build.json', '--emitDeclarationOnly', '--outDir', join(WORK, 'dist')];
  execFileSync(process.execPath, [require.resolve('typescript/bin/tsc'), ...emit], {
    cwd: ROOT,
    stdio: 'inherit',
  });

  const configs = entryPoints().map(configOf);
  const compilerState = CompilerState.create(configs[0]!, {
    additionalEntryPoints: configs.map((config) => config.mainEntryPointFilePath),
  });
  return Object.fromEntries(
    configs.map((config) => {
      const { fileName } = config.reportConfigs[0]!;
      const { succeeded } = Extractor.invoke(config, {
        compilerState,
        localBuild: true,
        messageCallback: (message) => (message.handled = message.logLevel !== 'error'),
      });
      if (!succeeded) throw new Error(`API Extractor could not write ${fileName}.`);
      return [fileName, readFileSync(join(WORK, fileName), 'utf8')];
    }),
  );
}

function entryPoints() {
  const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return Object.entries<{ types?: string }>(exports).flatMap(([path, { types }]) =>
    types ? [{ name: path === '.' ? 'counterpost' : path.slice(2), types: join(WORK, types) }] : [],
  );
}

function configOf({ name, types }: { name: string; types: string }) {
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(ROOT, 'package.json'),
    configObject: {
      projectFolder: ROOT,
      mainEntryPointFilePath: types,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: { module: 'node20', strict: true, skipLibCheck: true, types: ['node'] },
          files: [types],
        },
      },
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: WORK,
        reportTempFolder: join(WORK, 'temp'),
        // A type that an export mentions is part of the surface, exported or not.
        includeForgottenExports: true,
      },
    },
  });
}
