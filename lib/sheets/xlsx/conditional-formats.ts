import { type Range, rangeOf } from './address';
import { type Formula, parseFormula } from './formula';
import type { Style, Styles } from './styles';
import { child, descendants, type Element, isSet } from './xml';

export interface Rule {
  readonly ranges: readonly Range[];
  readonly style: Style;
  /** Written for the first cell of the first range. */
  readonly condition: Formula;
}

const COMPARISONS: Readonly<Record<string, string>> = {
  equal: '=',
  notEqual: '<>',
  lessThan: '<',
  lessThanOrEqual: '<=',
  greaterThan: '>',
  greaterThanOrEqual: '>=',
};

/** A sheet's rules, also those in Excel's extension of the format. */
export function rulesOf(sheet: Element, styles: Styles): Rule[] {
  return descendants(sheet, 'conditionalFormatting').flatMap((group) => {
    const written = (group.attributes.sqref ?? child(group, 'sqref').text).match(/\S+/g) ?? [];
    const ranges = written.map(rangeOf);
    const firstCell = written[0]?.split(':')[0]?.replaceAll('$', '') ?? '';
    return descendants(group, 'cfRule').map((rule) =>
      // A data bar or an icon may be shown in place of the value.
      rule.children.some(({ attributes }) => !isSet(attributes.showValue, true))
        ? { ranges, style: { numberFormat: ';;;' }, condition: () => ({ value: true }) }
        : { ranges, style: styles.rule(rule), condition: parseFormula(conditionOf(rule, firstCell)) },
    );
  });
}

function conditionOf({ attributes: { type = '', operator = '' }, children }: Element, cell: string): string {
  const [first = '', second = ''] = children
    .filter(({ name }) => /^f(ormula)?$/.test(name))
    .map(({ text }) => text);
  if (type !== 'cellIs') return first;
  const between = `OR(AND(${cell}>=(${first}),${cell}<=(${second})),AND(${cell}<=(${first}),${cell}>=(${second})))`;
  if (operator === 'between') return between;
  return operator === 'notBetween' ? `NOT(${between})` : `${cell}${COMPARISONS[operator] ?? '?'}(${first})`;
}
