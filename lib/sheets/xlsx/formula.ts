import { round } from 'numfmt';
import { type Address, addressOf, type Range } from './address';

/** An empty cell is `undefined`, and an error such as #N/A is NaN. */
export type Value = string | number | boolean | undefined;

interface Scope {
  /** The cell that the formula is worked out for. */
  readonly at: Address;
  /** The cell that it was written for, from which its relative references count. */
  readonly origin: Address;
  /** The saved values, or nothing if a formula among them has no saved result. */
  valuesIn(range: Range): Value[] | undefined;
}

/** Gives nothing if the formula uses what is not implemented here. */
export type Formula = (scope: Scope) => { readonly value: Value } | undefined;

type Term = (scope: Scope) => Value[] | undefined;

const MAX_LENGTH = 500;
const TOKEN = /"(?:[^"]|"")*"|[\w$.]+\(?|<[>=]|>=|\S/g;
const REFERENCE = /^\$?[A-Z]{1,3}\$?[1-9]\d{0,6}$/i;
const PRECEDENCE = [['=', '<>', '<', '>', '<=', '>='], ['&'], ['+', '-'], ['*', '/']];

const text = (value: Value): string => `${value ?? ''}`;
const number = (value: Value): number => (value === '' ? NaN : Number(value ?? 0));
const finite = (value: number): number => (Number.isFinite(value) ? value : NaN);
const position = (part: string, whole: string): number => whole.indexOf(part) + 1 || NaN;

/** Negative, zero or positive. Text comes after every number, and its case does not count. */
function compare(a: Value, b: Value): number {
  if (typeof a !== 'string' && typeof b !== 'string') return number(a) - number(b);
  if (typeof a === 'number' || typeof b === 'number') return typeof a === 'number' ? -1 : 1;
  const [left, right] = [text(a).toLowerCase(), text(b).toLowerCase()];
  return left === right ? 0 : left < right ? -1 : 1;
}

/** Each gives `undefined` for arguments that it does not implement. */
const OPERATIONS: Readonly<Record<string, (values: Value[], scope: Scope) => Value>> = {
  '=': ([a, b]) => compare(a, b) === 0,
  '<>': ([a, b]) => compare(a, b) !== 0,
  '<': ([a, b]) => compare(a, b) < 0,
  '>': ([a, b]) => compare(a, b) > 0,
  '<=': ([a, b]) => compare(a, b) <= 0,
  '>=': ([a, b]) => compare(a, b) >= 0,
  '&': ([a, b]) => text(a) + text(b),
  '+': ([a, b]) => number(a) + number(b),
  '-': ([a, b]) => number(a) - number(b),
  '*': ([a, b]) => number(a) * number(b),
  '/': ([a, b]) => finite(number(a) / number(b)),
  'TRUE(': () => true,
  'FALSE(': () => false,
  'AND(': (values) => values.every((value) => value === undefined || value),
  'OR(': (values) => values.some(Boolean),
  'NOT(': ([a]) => !a,
  'IF(': ([test, a = 0, b = 0]) => (test ? a : b),
  'ISBLANK(': ([a]) => a === undefined,
  'ISERROR(': ([a]) => Number.isNaN(a),
  'ISNUMBER(': ([a]) => Number.isFinite(a),
  'LEN(': ([a]) => text(a).length,
  'TRIM(': ([a]) => text(a).trim(),
  'LOWER(': ([a]) => text(a).toLowerCase(),
  'UPPER(': ([a]) => text(a).toUpperCase(),
  'LEFT(': ([a, length = 1]) => text(a).slice(0, number(length)),
  'SEARCH(': ([a, b, start]) =>
    start !== undefined || /[*?~]/.test(text(a))
      ? undefined
      : position(text(a).toLowerCase(), text(b).toLowerCase()),
  'ROW(': (values, { at }) => (values.length === 0 ? at.line : undefined),
  'MOD(': ([a, b]) => number(a) - number(b) * Math.floor(number(a) / number(b)),
  'ROUND(': ([a, places]) => round(number(a), number(places)),
  'SUM(': (values) => values.reduce<number>((sum, value) => sum + (typeof value === 'number' ? value : 0), 0),
};
const TAKES_ERRORS = new Set(['ISERROR(', 'ISNUMBER(', 'ISBLANK(']);
const TAKES_RANGES = new Set(['SUM(', 'AND(', 'OR(']);

/**
 * The simple formulas that conditional formats and amounts are mostly made of. A result only ever decides
 * whether a file is refused: what is paid is the value that the spreadsheet saved.
 */
export function parseFormula(source: string): Formula {
  const tokens = source.length > MAX_LENGTH ? [] : (source.replace(/^=/, '').match(TOKEN) ?? []);
  let next = 0;
  let isUnderstood = true;
  const skip = (token: string): boolean => tokens[next] === token && ++next > 0;
  const expect = (token: string): void => void (isUnderstood &&= skip(token));

  function expression(level = 0): Term {
    const operators = PRECEDENCE[level];
    if (!operators) return operand();
    let left = expression(level + 1);
    while (operators.includes(tokens[next] ?? ''))
      left = applied(tokens[next++] ?? '', [left, expression(level + 1)]);
    return left;
  }

  function operand(): Term {
    const token = tokens[next++] ?? '';
    const name = token.toUpperCase();
    if (token === '-') return applied('-', [() => [0], operand()]);
    if (token.startsWith('"')) return () => [token.slice(1, -1).replaceAll('""', '"')];
    if (/^[\d.]+$/.test(token)) return () => [Number(token)];
    if (name === 'TRUE' || name === 'FALSE') return () => [name === 'TRUE'];
    if (REFERENCE.test(token)) {
      const last = skip(':') ? (tokens[next++] ?? '') : token;
      if (REFERENCE.test(last)) return reference(token, last);
    } else if (token.endsWith('(')) {
      const terms = tokens[next] === ')' ? [] : [expression()];
      while (skip(',')) terms.push(expression());
      expect(')');
      return token === '(' && terms[0] ? terms[0] : applied(name, terms);
    }
    isUnderstood = false;
    return () => undefined;
  }

  const root = expression();
  if (!isUnderstood || next !== tokens.length) return () => undefined;
  return (scope) => {
    const values = root(scope);
    return values?.length === 1 ? { value: values[0] } : undefined;
  };
}

function applied(name: string, terms: readonly Term[]): Term {
  return (scope) => {
    const results = terms.map((term) => term(scope));
    if (results.some((each) => !each || (each.length !== 1 && !TAKES_RANGES.has(name)))) return undefined;
    const values = ([] as Value[]).concat(...results);
    if (!TAKES_ERRORS.has(name) && values.some(Number.isNaN)) return name === 'IF(' ? undefined : [NaN];
    const value = OPERATIONS[name]?.(values, scope);
    return value === undefined ? undefined : [value];
  };
}

function reference(first: string, last: string): Term {
  const [from, to] = [moved(first), moved(last)];
  return (scope) => scope.valuesIn({ first: from(scope), last: to(scope) });
}

/** A part of a reference that has no $ moves with the cell. */
function moved(written: string): (scope: Scope) => Address {
  const { line, column } = addressOf(written);
  return ({ at, origin }) => ({
    line: written.includes('$', 1) ? line : line + at.line - origin.line,
    column: written.startsWith('$') ? column : column + at.column - origin.column,
  });
}
