import { readFileSync } from 'node:fs';
import { cliBreaks } from './cli';
import { openApiBreaks } from './openapi';

const released = (file: string) => JSON.parse(readFileSync(`${__dirname}/release/${file}`, 'utf8'));

describe('a change to the OpenAPI document', () => {
  function breaksAfter(change) {
    const document = released('openapi.json');
    change({ paths: document.paths, ...document.components.schemas });
    return openApiBreaks(released('openapi.json'), document).join('\n');
  }

  test.each([
    ['POST /v1/quotes: was removed', ({ paths }) => delete paths['/v1/quotes']],
    ['.caseId: was removed', ({ Transfer }) => delete Transfer.properties.caseId],
    ['.id: may now be missing', ({ Transfer }) => Transfer.required.shift()],
    ['.tenant: may now be null', ({ Transfer }) => (Transfer.properties.tenant.type = ['string', 'null'])],
    ['request: now requires purpose', ({ NewTransfer }) => NewTransfer.required.push('purpose')],
    ['.purpose: was removed', ({ NewTransfer }) => delete NewTransfer.properties.purpose],
    ['different maxLength', ({ NewTransfer }) => NewTransfer.properties.purpose.maxLength--],
    ['.action: lost the value heal', ({ SandboxAction }) => SandboxAction.properties.action.enum.pop()],
    ['POST /v1/keys request', ({ NewKey }) => NewKey.oneOf.pop()],
    ['query.status: was removed', ({ paths }) => (paths['/v1/cases'].get.parameters = [])],
  ])('fails with "%s"', (says, change) => {
    expect(breaksAfter(change)).toContain(says);
  });

  test('passes if it only adds', () => {
    const breaks = breaksAfter(({ paths, Transfer, NewTransfer }) => {
      paths['/v1/new'] = paths['/v1/quotes'];
      Transfer.properties.extra = NewTransfer.properties.extra = { type: 'string' };
      Transfer.required.push('extra');
      NewTransfer.required.pop();
      Transfer.properties.status.enum.push('held');
    });
    expect(breaks).toBe('');
  });
});

describe('a change to the CLI', () => {
  const LIST = 'counterpost transfers list';

  function breaksAfter(change) {
    const commands = released('cli.json');
    change(commands[LIST], commands);
    return cliBreaks(released('cli.json'), commands).join('\n');
  }

  test.each([
    [`${LIST}: was removed`, (_, commands) => Reflect.deleteProperty(commands, LIST)],
    ['--all: was removed', ({ flags }) => delete flags['--all']],
    ['--limit: is now required', ({ flags }) => (flags['--limit'].required = true)],
    ['--limit: has another default', ({ flags }) => flags['--limit'].default++],
    ['--status: no longer takes', ({ flags }) => (flags['--status'].choices = ['completed'])],
    ['--status: now conflicts with --all', ({ flags }) => flags['--status'].conflicts.push('all')],
    ['<file>: is new and required', (list) => list.arguments.push({ name: 'file', required: true })],
  ])('fails with "%s"', (says, change) => {
    expect(breaksAfter(change)).toContain(says);
  });

  test('passes if it only adds', () => {
    const breaks = breaksAfter((list, commands) => {
      list.flags['--from'] = list.flags['--all'];
      list.arguments.push({ name: 'search', required: false });
      commands['counterpost new'] = list;
    });
    expect(breaks).toBe('');
  });
});
