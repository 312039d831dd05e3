#!/usr/bin/env node
import { runCli } from '../lib/cli/program';
import { addLocal } from '../local/cli-commands';

// The SDK's notice about the Node version would land in the middle of a command's own messages.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

void runCli(process.argv.slice(2), process, addLocal).then((exitCode) => {
  process.exitCode = exitCode;
});
