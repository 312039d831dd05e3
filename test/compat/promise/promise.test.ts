import { namesWithSteps } from './changelog';
import { listing, missingFrom } from './listing';

const name = (kind: string, text: string, ...children) => ({
  kind,
  text,
  word: text.split(/[ .]/).at(-1),
  children: () => children,
});
const send = (...flags: string[]) =>
  name('command', 'send', ...flags.map((flag) => name('flag', `send ${flag}`)));
const released = listing([send('--wait', '--secret')], new Set(['send', '--wait']));

test('a documented name is missed, and one that no page shows may go', () => {
  expect(missingFrom([send('--secret')], released)).toEqual([{ kind: 'flag', text: 'send --wait' }]);
  expect(missingFrom([send('--wait')], released)).toEqual([]);
});

test('a command that is gone stands for its flags', () => {
  expect(missingFrom([], released)).toEqual([{ kind: 'command', text: 'send' }]);
});

test('only a step under Upgrading, since the release, counts for the names that it starts with', () => {
  const changelog = [
    '## 0.3.0',
    '### Upgrading',
    '- `a`, `b --c` and\n  `D.e`: use `f`.\n- `noStep`:\n- We removed `g`.',
    '### Added',
    '- `h`: a new flag.',
    '## 0.2.0',
    '### Upgrading',
    '- `old`: use `a`.',
  ].join('\n\n');
  expect(namesWithSteps(changelog, '0.2.0')).toEqual(['a', 'b --c', 'D.e']);
});
