import type { Money, Rates, TrialBalance } from 'counterpost/client';
import type { VNode } from 'preact';
import { Entries } from '../components/entries';
import { Heading } from '../components/heading';
import { Empty, Loaded } from '../components/states';
import { Amount } from '../components/values';
import { useLoad } from '../hooks/use-load';
import { moneyText, grouped, minorOf, trimmed } from '../model/amounts';
import { dateTime } from '../model/time';
import { balancesUnder, booksOf, type CurrencyBook, type Exposure, exposureOf } from '../model/trial-balance';
import { go } from '../route';
import { useSession } from '../session';

const HEADLINES = [
  ['Owed to customers', 'liability.customer.', 'credit'],
  ['In transit', 'liability.in_transit.', 'credit'],
  ['Owed to us', 'asset.receivable.', 'debit'],
  ['Written off', 'expense.write_off.', 'debit'],
] as const;

export function BooksPage({ query }: { query: URLSearchParams }): VNode {
  const { client } = useSession();
  const asOf = query.get('asOf') ?? '';
  const load = useLoad(asOf, () =>
    Promise.all([client.ledger.trialBalance({ asOf: asOf || undefined }), client.rates.get()]),
  );
  const submit = (event: Event): void => {
    event.preventDefault();
    const day = new FormData(event.currentTarget as HTMLFormElement).get('asOf') as string;
    if (day === asOf) load.reload();
    else go('books', { asOf: day });
  };
  return (
    <>
      <Heading
        title="Trial balance"
        below={asOf ? `At the end of ${asOf}, UTC.` : 'As it stood when this page was loaded.'}
      >
        <form class="as-of" onSubmit={submit}>
          <label>
            As of
            <input key={asOf} type="date" name="asOf" defaultValue={asOf} />
          </label>
          <button>Show</button>
        </form>
      </Heading>
      <Loaded load={load}>{([{ accounts }, rates]) => <Books lines={accounts} rates={rates} />}</Loaded>
    </>
  );
}

function Books({ lines, rates }: { lines: TrialBalance['accounts']; rates: Rates }): VNode {
  if (lines.length === 0)
    return <Empty title="The books are empty">No journal had been posted by then.</Empty>;
  const books = booksOf(lines);
  const differences = books.flatMap(({ difference }) => difference ?? []);
  return (
    <>
      {differences.length > 0 ? (
        <p class="notice bad" role="alert">
          Debits and credits differ by {differences.map(moneyText).join(' and ')}. Run counterpost audit.
        </p>
      ) : (
        <p class="notice good">Debits equal credits in every currency.</p>
      )}
      <div class="tiles">
        {HEADLINES.map(([title, prefix, side]) => (
          <Tile title={title} amounts={balancesUnder(lines, prefix, side)} />
        ))}
      </div>
      <FxExposure exposure={exposureOf(lines, rates)} />
      <div class="books">
        {books.map((book) => (
          <Book key={book.currency} book={book} />
        ))}
      </div>
    </>
  );
}

function Tile({ title, amounts }: { title: string; amounts: readonly Money[] }): VNode {
  return (
    <section class="card tile">
      <h2>{title}</h2>
      {amounts.length === 0 && <p class="muted">Nothing</p>}
      {amounts.map((money) => (
        <p>
          <Amount money={money} />
        </p>
      ))}
    </section>
  );
}

function FxExposure({ exposure: { positions, net } }: { exposure: Exposure }): VNode {
  if (positions.length === 0) return <Empty title="No FX exposure">Every FX position is closed.</Empty>;
  return (
    <section class="card" aria-label="FX exposure">
      <h2>FX exposure</h2>
      <p class="muted">What swaps have left open until treasury buys USDC, valued at the latest mid rates.</p>
      <table class="entries exposure">
        <thead>
          <tr>
            <th>Position</th>
            <th class="number">Open</th>
            <th class="number wide-only">Mid rate</th>
            <th class="number">Value</th>
          </tr>
        </thead>
        <tbody>
          {positions.map(({ open, rate, value }) => (
            <tr>
              <td>
                {minorOf(open) > 0n ? 'Long' : 'Short'} {open.currency}
              </td>
              <td class="number">{grouped(open.amount)}</td>
              <td class="number wide-only">
                {rate?.at && <small class="muted">{dateTime(rate.at)} </small>}
                {rate?.rate}
              </td>
              <td class="number">{value ? <Amount money={value} /> : 'No rate'}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th colSpan={2}>Gain or loss if closed at these rates</th>
            <td class="wide-only" />
            <td class="number">{net ? <Amount money={net} /> : 'Unknown'}</td>
          </tr>
        </tfoot>
      </table>
    </section>
  );
}

function Book({ book: { currency, entries, debits, credits, difference } }: { book: CurrencyBook }): VNode {
  return (
    <section class="card" aria-label={`${currency} accounts`}>
      <h2>
        {currency} {difference && <span class="badge bad">Out by {moneyText(difference)}</span>}
      </h2>
      <Entries entries={entries}>
        <tfoot>
          <tr>
            <th>Total</th>
            <td class="number">{grouped(trimmed(debits.amount))}</td>
            <td class="number">{grouped(trimmed(credits.amount))}</td>
          </tr>
        </tfoot>
      </Entries>
    </section>
  );
}
