import { formatColor, getFormatFromId } from 'numfmt';
import { STRUCK } from '../grid';
import { child, descendants, type Element, isSet, NO_ELEMENT } from './xml';

/** Red, green and blue, each from 0 to 255. */
type Colour = readonly number[];

/** What decides whether text can be seen, and how a number is shown. What is absent is inherited. */
export interface Style {
  readonly isStruck?: boolean;
  readonly isSuperscript?: boolean;
  readonly points?: number;
  readonly colour?: Colour;
  /** `null` for a pattern or a gradient, on which any text is taken to show. */
  readonly fill?: Colour | null;
  readonly numberFormat?: string;
}

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
const LEAST_POINTS = 4;
const LEAST_CONTRAST = 24;
const FIRST_CUSTOM_FORMAT = 164;
const THEME_COLOURS = ['lt1', 'dk1', 'lt2', 'dk2', ...[1, 2, 3, 4, 5, 6].map((at) => `accent${at}`)];
// The format's default palette, which repeats its first eight colours. Its last two are the system's.
const PALETTE = [
  ...Array.from({ length: 64 }, (_, at) => formatColor(`[Color${at < 8 ? at + 1 : at - 7}]0`, 0)),
  '000000',
  'FFFFFF',
];

/** Why text in this style cannot be taken as it stands, in words that follow a cell's value. */
export function styleFlaw({
  isStruck,
  points = LEAST_POINTS,
  colour = BLACK,
  fill = WHITE,
}: Style): string | undefined {
  if (isStruck) return STRUCK;
  if (points < LEAST_POINTS) return 'is too small to see. Make it visible, or delete it.';
  if (fill && colour.every((part, at) => Math.abs(part - (fill[at] ?? 0)) < LEAST_CONTRAST))
    return 'is invisible, in the colour of its background. Make it visible, or delete it.';
  return undefined;
}

/** The colour that a number format such as [White]0.00 gives this value. */
export function formatStyle(numberFormat: string, value: unknown): Style | undefined {
  const name = numberFormat.includes('[') ? formatColor(numberFormat, value, { throws: false }) : undefined;
  if (name === undefined) return undefined;
  const names = ['black', 'white', 'red', 'green', 'blue', 'yellow', 'magenta', 'cyan'];
  return { colour: rgbOf(PALETTE[names.indexOf(`${name}`)] ?? name) };
}

export class Styles {
  private readonly theme: readonly (string | undefined)[];
  private readonly palette: readonly (string | undefined)[];
  private readonly ofCells: readonly Style[];
  private readonly ofRules: readonly Style[];

  constructor(styleSheet: Element, theme: Element) {
    const [scheme = NO_ELEMENT] = descendants(theme, 'clrScheme');
    this.theme = THEME_COLOURS.map((name) => {
      const { lastClr, val } = child(scheme, name).children[0]?.attributes ?? {};
      return lastClr ?? val;
    });
    this.palette = descendants(child(styleSheet, 'colors'), 'rgbColor').map(
      ({ attributes }) => attributes.rgb,
    );
    const list = (name: string): Element[] => child(styleSheet, name).children;
    const formats = new Map(
      list('numFmts').map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode]),
    );
    const fonts = list('fonts').map((font) => this.font(font));
    const fills = list('fills').map((fill) => this.fill(fill));
    this.ofCells = list('cellXfs').map(({ attributes: { fontId = 0, fillId = 0, numFmtId = 0 } }) => ({
      ...fonts[Number(fontId)],
      fill: fills[Number(fillId)],
      numberFormat: formats.get(Number(numFmtId)) ?? builtInFormat(Number(numFmtId)),
    }));
    this.ofRules = list('dxfs').map((dxf) => this.differential(dxf));
  }

  cell(id: string | undefined): Style {
    return this.ofCells[Number(id)] ?? this.ofCells[0] ?? {};
  }

  /** What a conditional format's rule changes. */
  rule(rule: Element): Style {
    return this.ofRules[Number(rule.attributes.dxfId)] ?? this.differential(child(rule, 'dxf'));
  }

  /** A font, or the properties of a run of rich text. */
  font(font: Element): Style {
    const value = (name: string): string | undefined => child(font, name).attributes.val;
    const colour = this.colour(child(font, 'color'));
    return {
      ...(child(font, 'strike') !== NO_ELEMENT && isSet(value('strike'), true) && { isStruck: true }),
      ...(value('vertAlign') === 'superscript' && { isSuperscript: true }),
      ...(Number(value('sz')) > 0 && { points: Number(value('sz')) }),
      ...(colour && { colour }),
    };
  }

  private fill(fill: Element): Style['fill'] {
    if (child(fill, 'gradientFill') !== NO_ELEMENT) return null;
    const pattern = child(fill, 'patternFill');
    const { patternType = 'none' } = pattern.attributes;
    if (patternType === 'none') return WHITE;
    return patternType === 'solid' ? (this.colour(child(pattern, 'fgColor')) ?? null) : null;
  }

  private differential(dxf: Element): Style {
    // Unlike a cell's, a rule's solid fill is its background colour.
    const fill = this.colour(child(child(child(dxf, 'fill'), 'patternFill'), 'bgColor'));
    const numberFormat = child(dxf, 'numFmt').attributes.formatCode;
    return { ...this.font(child(dxf, 'font')), ...(fill && { fill }), ...(numberFormat && { numberFormat }) };
  }

  private colour({ attributes: { rgb, theme, indexed, tint = '0' } }: Element): Colour | undefined {
    const [inTheme, inPalette] = [Number(theme), Number(indexed)];
    const base = rgbOf(
      this.theme[inTheme] ??
        rgb ??
        this.palette[inPalette] ??
        PALETTE[inPalette] ??
        ['FFFFFF', '000000'][inTheme],
    );
    const towards = Number(tint) < 0 ? 0 : 255;
    return base?.map((part) => part + (towards - part) * Math.abs(Number(tint)));
  }
}

function rgbOf(hex: string | number | undefined): Colour | undefined {
  const parts = /([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i.exec(`${hex}`)?.slice(1);
  return parts?.map((part) => Number.parseInt(part, 16));
}

/** A built-in currency format shows the sign of whichever computer opens the file, so it names no currency. */
function builtInFormat(id: number): string {
  return id < FIRST_CUSTOM_FORMAT ? getFormatFromId(id).replaceAll('$', '') : 'General';
}
