import type { Money } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { Figure } from '../../components/figure';
import { Amount } from '../../components/values';

interface FigureRowProps {
  readonly label: ComponentChildren;
  readonly money: Money;
  /** The journals behind it. */
  readonly href?: string;
  /** It adds up rows above it. */
  readonly isSum?: boolean;
}

export function FigureRow({ label, money, href, isSum }: FigureRowProps): VNode {
  return (
    <tr class={isSum ? 'sum' : undefined}>
      <th scope="row">{label}</th>
      <td class="number">{href ? <Figure money={money} href={href} /> : <Amount money={money} />}</td>
    </tr>
  );
}
