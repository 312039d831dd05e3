import { mutatedSources, testFilesOf } from './mutant';
import { MUTANTS } from './mutants';

test.each(MUTANTS)('the mutant "$name" still finds its code and its tests', (mutant) => {
  expect(mutatedSources(mutant)).not.toEqual({});
  expect(testFilesOf(mutant)).not.toEqual([]);
});

describe('an edit', () => {
  const apply = (sources: Record<string, string>, near?: string) =>
    mutatedSources(
      { name: 'sample', tests: [], edits: [{ from: 'pay($x, b)', to: 'pay(b, $x)', near }] },
      sources,
    );

  test('follows code that was moved, formatted and renamed', () => {
    expect(apply({ old: '', moved: 'await pay(\n  this.a,\n  b,\n);' })).toEqual({
      moved: 'await pay(b, this.a);',
    });
  });

  test('never guesses between two places', () => {
    const sources = { one: 'pay(a, b)', other: 'refund(); pay(a, b)' };
    expect(() => apply(sources)).toThrow('several places (one, other)');
    expect(apply(sources, 'refund')).toEqual({ other: 'refund(); pay(b, a)' });
  });
});
