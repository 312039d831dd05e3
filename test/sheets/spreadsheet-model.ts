import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { format, parseValue } from 'numfmt';
import { workbook } from './workbook';

/**
 * A model of what happens to a pay run's file in a spreadsheet. Values are taken and shown by numfmt's port of
 * Excel's rules, which the product's checks on commas do not use.
 */
export interface Person {
  readonly phone: string;
  readonly amount: string;
  readonly reference: string;
}

const digits = (length: number) =>
  fc
    .array(fc.integer({ min: 0, max: 9 }), { minLength: length, maxLength: length })
    .map((all) => all.join(''));

const day = fc.integer({ min: 46_300, max: 46_700 });
const reference = fc.oneof(
  fc.constantFrom('March pay', 'Lohn März', '0042', '3.10', '12E3', '10%', '9:30', 'true', '+77'),
  fc
    .tuple(
      fc.constantFrom('mm/dd/yyyy', 'dd/mm/yyyy', 'yyyy-mm-dd', 'mmmm yyyy', 'd mmm yyyy', 'yyyy-mm'),
      day,
    )
    .map(([pattern, serial]) => format(pattern, serial)),
  fc.constantFrom(11, 15, 15, 17).chain((length) => digits(length).map((rest) => `4${rest}`)),
);
const amount = fc
  .tuple(
    fc.oneof(fc.integer({ min: 5, max: 999 }), fc.integer({ min: 1000, max: 1700 })),
    fc.oneof(fc.constant('00'), digits(2)),
  )
  .map((parts) => parts.join('.'));

export const people: fc.Arbitrary<Person[]> = fc.uniqueArray(
  fc.record({ phone: digits(5).map((rest) => `+254712${rest}1`), amount, reference }),
  { minLength: 1, maxLength: 2, selector: ({ phone }) => phone },
);

const sometimes = fc.nat(4).map((roll) => roll === 0);

export const saving = fc.record({
  /** Absent for a file that no spreadsheet opened. */
  locale: fc.constantFrom('en-US', 'en-US', 'en-GB', 'de', undefined),
  dateFormat: fc.constantFrom('m/d/yyyy', 'dd/mm/yyyy', 'dd.mm.yy', 'mmm-yy', 'd-mmm', 'General'),
  longNumberFormat: fc.constantFrom('General', '0', '0', '0'),
  amountFormat: fc.constantFrom('General', '0.00', '#,##0.00', '#,##0.00', '#,##0.00 €'),
  phoneFormat: fc.constantFrom('+254', '0', '0', '0', '0', ''),
  columns: fc.shuffledSubarray([0, 1, 2, 3, 4], { minLength: 5 }),
  amountLast: fc.boolean(),
  form: fc.constantFrom('csv', 'typed by hand', 'xlsx'),
  lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  hasTitle: sometimes,
  isReversed: fc.boolean(),
  /** The amounts are restated in shillings, and a column says so. */
  inShillings: fc.nat(5).map((roll) => roll === 0),
});

export type Saving = typeof saving extends fc.Arbitrary<infer Value> ? Value : never;

const HEADINGS = ['name', 'phone', 'amount', 'receive_currency', 'reference'];

export function saveAs(list: readonly Person[], how: Saving): Promise<Buffer> | string {
  const { locale, form } = how;
  const opened = (text: string, numberFormat: string) => {
    const parsed = locale ? parseValue(text, { locale }) : undefined;
    if (typeof parsed?.value !== 'number') return text;
    const { value, formatId = 0 } = parsed;
    const isDate = formatId >= 14 && formatId <= 17;
    const builtIn = { 9: '0%', 11: '0.00E+00', 20: 'h:mm:ss' }[formatId];
    return {
      value,
      format: isDate ? how.dateFormat : (builtIn ?? (value > 1e10 ? numberFormat : 'General')),
    };
  };
  const order = how.amountLast ? [...how.columns.filter((at) => at !== 2), 2] : how.columns;
  const rows = (how.isReversed ? list.toReversed() : list).map(({ phone, amount, reference }) => {
    const cells = [
      `Worker ${phone.slice(-6)}`,
      opened(phone.replace('+254', how.phoneFormat), how.longNumberFormat),
      { value: Number(amount) + (how.inShillings ? 7 : 0), format: how.amountFormat },
      'KES',
      opened(reference, how.longNumberFormat),
    ];
    return [...order.map((at) => cells[at]!), ...(how.inShillings ? ['KES'] : [])];
  });
  const header = [...order.map((at) => HEADINGS[at]!), how.inShillings ? 'currency' : 'notes'];
  const table = [...(how.hasTitle ? [['Payroll'], ['']] : []), header, ...rows];
  if (form === 'xlsx') return workbook({ Pay: table });

  const shown = table.map((row) =>
    row.map((cell) => (typeof cell === 'string' ? cell : format(cell.format, cell.value, { locale }))),
  );
  if (form === 'typed by hand') return shown.map((row) => row.join(',')).join(how.lineEnd);
  return stringify(shown, {
    delimiter: locale === 'de' ? ';' : ',',
    record_delimiter: how.lineEnd,
    bom: !!locale,
  });
}
