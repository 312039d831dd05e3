import type { JournalFilters, Money } from 'counterpost/client';
import type { VNode } from 'preact';
import { monthUpTo } from '../model/days';
import { link } from '../route';
import { Amount } from './values';

export function journalsLink({ account, corridor, kind, from, to }: JournalFilters): string {
  return link('books', { view: 'journals', account, corridor, kind, from, to });
}

/** A balance opens into its month's journals, after an opening balance that opens in turn. */
export function balanceLink(account: string, asOf?: string | null): string {
  return journalsLink({ account, ...monthUpTo(asOf) });
}

/** An amount that opens into the journals that make it up. */
export function Figure({ money, href }: { money: Money; href: string }): VNode {
  return (
    <a class="opens" href={href}>
      <Amount money={money} />
    </a>
  );
}
