// Preloaded into each Lambda process. It logs every invocation, and leaves the bundles as they are deployed.
import { appendFileSync } from 'node:fs';
import Module from 'node:module';

const { env } = process;
const { require } = Module.prototype;

Module.prototype.require = function (id) {
  const exported = require.call(this, id);
  const isBundle = env.LAMBDA_TASK_ROOT && id.endsWith('index.js') && exported.handler;
  return isBundle ? { handler: logged(exported.handler) } : exported;
};

function logged(handler) {
  return async (event, context) => {
    try {
      return await handler(event, context);
    } finally {
      const line = JSON.stringify({
        functionName: context.functionName,
        peakMb: process.resourceUsage().maxRSS / 1024,
        queueMessages: event.Records?.filter(({ eventSource }) => eventSource === 'aws:sqs').length ?? 0,
      });
      appendFileSync(env.COUNTERPOST_INVOCATION_LOG, `${line}\n`);
    }
  };
}
