import type { Counterpost, Paging, Transfer, TransferFilters, TransferStatus } from 'counterpost/client';
import { type Batch, LARGEST_PAGE, readBatch } from './batches';

export interface TransferSearch {
  readonly status?: TransferStatus;
  readonly text: string;
}

const PAGE = 50;
const ACCOUNT_ID = /^acc_[0-9a-f]{24}$/;

/** The page that a pasted id names. */
export function pageNamedBy(text: string): string | undefined {
  if (/^tr_[0-9a-f]{24}$/.test(text)) return `transfers/${text}`;
  return /^case_[0-9a-f]{24}$/.test(text) ? `cases/${text}` : undefined;
}

/** The API has an index for accounts and partners' references. Any other text is looked for page by page. */
export async function findTransfers(
  client: Counterpost,
  { status, text }: TransferSearch,
  cursor?: string,
): Promise<Batch<Transfer>> {
  const pages = (filters: TransferFilters & Paging) => (after?: string) =>
    client.transfers.list({ status, ...filters, cursor: after });
  if (text === '' || ACCOUNT_ID.test(text))
    return readBatch(pages({ accountId: text || undefined, limit: PAGE }), cursor, { wanted: PAGE });
  const exact = cursor ? [] : (await pages({ partnerRef: text, limit: LARGEST_PAGE })()).data;
  const keep = (transfer: Transfer): boolean => matches(transfer, text);
  const batch = await readBatch(pages({ limit: LARGEST_PAGE }), cursor, { wanted: PAGE, keep });
  const older = exact.filter(({ id }) => !batch.items.some((item) => item.id === id));
  return { ...batch, items: [...older, ...batch.items] };
}

/** Every word must occur, whatever its case or accents. A number may be grouped as people write it. */
export function matches(transfer: Transfer, text: string): boolean {
  const { id, accountId, tenant, reference, beneficiary, send, receive, partnerRefs } = transfer;
  const address = beneficiary.type === 'iban' ? beneficiary.iban : beneficiary.phone;
  const fields = [id, accountId, tenant, reference ?? '', beneficiary.name, address];
  const amounts = [send, receive].map(({ amount, currency }) => `${currency} ${amount}`);
  const searched = folded([...fields, ...amounts, ...Object.values(partnerRefs)].join('\n'));
  const digits = /^[\d +()-]{6,}$/.test(text) ? text.replace(/\D/g, '').replace(/^0+/, '') : '';
  // A national number starts with a zero that the stored one lacks.
  if (digits.length >= 5 && address.includes(digits)) return true;
  return folded(text)
    .split(/\s+/)
    .every((word) => searched.includes(word) || searched.includes(word.replace(/,(?=\d{3})/g, '')));
}

function folded(text: string): string {
  return text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
}
