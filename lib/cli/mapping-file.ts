import { readFileSync } from 'node:fs';
import { type Mapping, parseMapping } from '../export/mapping';
import { MAX_MEGABYTES } from '../sheets/grid';
import type { SheetOptions } from '../sheets/table';
import type { Context } from './context';
import { inputFile } from './options';

export { strayRules } from '../export/mapping';

export async function readMapping(context: Context, file: string, options?: SheetOptions): Promise<Mapping> {
  return parseMapping(file, readFileSync(inputFile(context, file, MAX_MEGABYTES)), options);
}
