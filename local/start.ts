import { relative } from 'node:path';
import { parseArgs } from 'node:util';
import { runDemo } from './demo';
import { up } from './lifecycle';
import { defaultStateFolder } from './paths';
import { runMain, showProgress } from './report';
import { stackFile } from '../lib/cli/stack-file';

runMain(async () => {
  const { values: sandbox } = parseArgs({
    options: { controls: { type: 'boolean' }, express: { type: 'boolean' } },
  });
  const stack = await up({ sandbox, progress: showProgress });
  showProgress('Sending two transfers');
  await runDemo(stack);
  console.log(`\nThese are in ${relative('.', stackFile(defaultStateFolder()))}. End it all with: npm stop`);
});
