import { setTimeout as sleep } from 'node:timers/promises';
import type { JournalJson } from 'counterpost/runtime';
import type { DeployedExample } from './deployed';
import type { Order } from './order';
import type { OrderView } from './shop';
import type { Script } from './stand-ins/books';

interface Story {
  readonly title: string;
  readonly script: Script;
}

const STORIES: readonly Story[] = [
  { title: 'all goes well', script: {} },
  { title: "the customer's EDI system is down", script: { edi: 'down' } },
  {
    title: 'the factory declines, after the goods have left',
    script: { factory: 'declines', carrier: 'ships' },
  },
  { title: 'the credit note is rejected', script: { factory: 'declines', edi: 'rejects_credit_note' } },
  { title: 'the batch is scrapped after production began', script: { factory: 'scraps' } },
];

const IN_STOCK = 10;
const PATIENCE_MS = 300_000;

/** Two bicycle frames of a SKU that only this order uses. */
export function sampleOrder(id: string): Order {
  return {
    id,
    customer: {
      name: "O'Neil + Söhne",
      ediId: 'ONEIL',
      iban: 'NL91ABNA0417164300',
      email: 'buyer@example.com',
    },
    lines: [{ sku: `FRAME-${id}`, quantity: 2, unitPrice: '624.95' }],
  };
}

/** Runs the stories side by side, and tells each. */
export function runDemo(example: DeployedExample): Promise<string[]> {
  const firstNumber = Date.now() % 1_000_000;
  return Promise.all(STORIES.map((story, index) => runStory(example, story, `PO-${firstNumber + index}`)));
}

async function runStory(
  { shop, partners }: DeployedExample,
  { title, script }: Story,
  id: string,
): Promise<string> {
  async function until(isReached: (view: OrderView) => boolean): Promise<OrderView> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(500)) {
      const view = await shop.view(id);
      if (isReached(view)) return view;
    }
    throw new Error(`The order ${id} (${title}) did not get there in ${PATIENCE_MS / 1000} s.`);
  }

  const sku = `FRAME-${id}`;
  await shop.restock(sku, IN_STOCK);
  await partners.script(id, script);
  await shop.place(sampleOrder(id));
  if (script.carrier === 'ships') {
    await until(({ timeline }) =>
      timeline.some(({ step, event }) => step === 'book_shipment' && event === 'compensation_started'),
    );
    await partners.script(id, { ...script, carrier: 'brings_back' });
    await shop.wake(id);
  }
  const view = await until(({ status }) => status !== 'processing' && status !== 'compensating');

  const sections = {
    saga: view.timeline
      .filter(({ event }) => event !== 'submitted' && event !== 'compensation_started')
      .map(({ step, event, detail }) => `${step.padEnd(20)}${event}${detail ? ` (${detail})` : ''}`),
    partners: (await partners.of(id)).log,
    ledger: view.journals.map(journalLine),
    stock: [`${await shop.stock.available(sku)} of ${IN_STOCK} left`],
    case: view.openCases.map(({ reason, cause, remaining = [] }) =>
      [`${reason}: ${cause}`, ...(remaining.length > 0 ? [remaining.join(', ')] : [])].join(
        '. Still to undo: ',
      ),
    ),
  };
  const lines = Object.entries(sections).flatMap(([heading, rows]) =>
    rows.map((row, index) => `  ${(index === 0 ? heading : '').padEnd(10)}${row}`),
  );
  return [`${id}, ${title}: ${view.status}`, ...lines].join('\n');
}

function journalLine({ id, entries }: JournalJson): string {
  const sides = entries.map(({ direction, account, amount }) => `${direction} ${account} ${amount}`);
  return `${id}: ${sides.join(', ')}`;
}
