import { buildSync } from 'esbuild';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BankFormat } from '../../lambdas/bank/formats/port';
import { usageError } from '../output/errors';

/** A module's `format`. It is bundled as the stack bundles it, so it may be TypeScript. */
export function loadFormat(module: string): BankFormat {
  const folder = mkdtempSync(join(tmpdir(), 'counterpost-format-'));
  const outfile = join(folder, 'format.cjs');
  let format: Partial<BankFormat> | undefined;
  try {
    buildSync({ entryPoints: [module], outfile, bundle: true, platform: 'node', logLevel: 'silent' });
    ({ format } = createRequire(outfile)(outfile) as { format?: BankFormat });
  } catch (error) {
    throw usageError(`${module} cannot be loaded: ${(error as Error).message}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
  if (format?.name && format.recognises && format.read) return format as BankFormat;
  throw usageError(`${module} must export "format", with name, recognises and read. See docs/bank-files.md.`);
}
