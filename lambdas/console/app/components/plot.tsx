import type { Money } from 'counterpost/client';
import type { ComponentChildren, VNode } from 'preact';
import { grouped, moneyText, trimmed } from '../model/amounts';
import { PLOT_HEIGHT, scaleOf } from '../model/plot';
import { Figure } from './figure';

interface Point {
  readonly day: string;
  readonly money: Money;
  /** The journals behind it. */
  readonly href: string;
}

interface PlotProps {
  readonly title: string;
  /** A line for balances, and bars for what moved in each day. */
  readonly shape: 'line' | 'bars';
  readonly points: readonly Point[];
  readonly children?: ComponentChildren;
}

const DAY_WIDTH = 10;

/** One series by day. The drawing is for the eye and the mouse, and the table under it gives the same to all. */
export function Plot({ title, shape, points, children }: PlotProps): VNode | null {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const { top, bottom, yOf, zeroY } = scaleOf(
    points.map(({ money }) => money),
    first.money.currency,
  );
  const width = points.length * DAY_WIDTH;
  const steps = points.map(({ money }) => `V${yOf(money)}h${DAY_WIDTH}`).join('');
  const bars = points.map(
    ({ money }, at) => `M${at * DAY_WIDTH + 1} ${zeroY}V${yOf(money)}h${DAY_WIDTH - 2}V${zeroY}`,
  );
  return (
    <section class="card plot" aria-label={title}>
      <h2>{title}</h2>
      {children}
      <div aria-hidden="true">
        <p class="axis">{grouped(trimmed(top.amount))}</p>
        <svg viewBox={`0 0 ${width} ${PLOT_HEIGHT}`} preserveAspectRatio="none">
          <path class="grid" d={`M0 0H${width}M0 ${PLOT_HEIGHT}H${width}`} />
          {shape === 'bars' ? (
            <path class="bars" d={bars.join('')} />
          ) : (
            <>
              <path class="area" d={`M0 ${zeroY}${steps}V${zeroY}`} />
              <path class="line" d={`M0 ${yOf(first.money)}${steps}`} />
            </>
          )}
          <path class="zero" d={`M0 ${zeroY}H${width}`} />
          {points.map(({ day, money, href }, at) => (
            <rect
              key={day}
              x={at * DAY_WIDTH}
              width={DAY_WIDTH}
              height={PLOT_HEIGHT}
              onClick={() => (location.hash = href)}
            >
              <title>{`${day}: ${moneyText(money)}`}</title>
            </rect>
          ))}
        </svg>
        <p class="axis">{grouped(trimmed(bottom.amount))}</p>
      </div>
      <details>
        <summary>
          By day, {first.day} to {last.day}
        </summary>
        <table class="entries">
          <tbody>
            {points.map(({ day, money, href }) => (
              <tr key={day}>
                <th scope="row">{day}</th>
                <td class="number">
                  <Figure money={money} href={href} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </section>
  );
}
