// Whether two runs of a cell showed the same, leaving aside what differs from one run to the next by itself.

import { isJsonObject, keysOf } from '../json.ts';
import type { MimeBundle, Output } from '../notebook/output.ts';
import type { OutputChange } from './report.ts';

const FIGURE = /^image\/|pdf$|plotly|vega|bokehjs_exec/;

/** Memory addresses, the timings of magics, and the date and time in a summary by statsmodels. */
const PASSING_TEXT = [
  /\b0x[\da-f]{6,}/gi,
  /^(CPU times:|Wall time:|.* per loop \(mean).*$/gm,
  /(?<=Date:)\D{1,60}\d\d \w{3} \d{4}|(?<=Time:)\D{1,60}\d\d:\d\d:\d\d/g,
];
/** The ids that Styler, scikit-learn, matplotlib, Plotly, Altair, Bokeh, itables and widgets make up, and an SVG's date. */
const PASSING_MARKUP = [
  /\b[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}\b/g,
  /\bT_[\da-f]{5}|\b(sk-\w+-id-|param_|view_)\d+|\b[mp][\da-f]{10}\b|(?<=")p\d{4,}(?=")/g,
  /(?<=itables_)[\da-f_]{36}/g,
  /<dc:date>[^<]*/g,
];

interface Piece {
  readonly of: OutputChange['of'];
  readonly data: MimeBundle;
}

/** `alsoPassing` is further text that doesn't count. */
export function compareOutputs(
  before: readonly Output[],
  after: readonly Output[],
  alsoPassing: readonly RegExp[] = [],
): OutputChange | undefined {
  const [was, now] = [piecesOf(before), piecesOf(after)];
  if (was.length === 0) return now.length === 0 ? undefined : { change: 'new', of: chief(now) };
  if (now.length === 0) return { change: 'gone', of: chief(was) };
  const passing = [...PASSING_TEXT, ...alsoPassing];
  const differing = [...now.filter((piece, index) => !isSame(piece, was[index], passing)), ...was.slice(now.length)];
  return differing.length === 0 ? { change: 'same', of: chief(now) } : { change: 'changed', of: chief(differing) };
}

/** Python gives each warning once, and a progress bar has its timings, so stderr is left out. */
function piecesOf(outputs: readonly Output[]): Piece[] {
  const printed = outputs.map((output) =>
    output.output_type === 'stream' && output.name === 'stdout' ? output.text : '',
  );
  const text = printed.join('');
  const shown = outputs.flatMap((output): Piece | [] => {
    if (output.output_type === 'stream') return [];
    if (output.output_type === 'error')
      return { of: 'error', data: { 'text/plain': `${output.ename}: ${output.evalue}` } };
    return { of: kindOf(output.data), data: output.data };
  });
  return text ? [...shown, { of: 'text', data: { 'text/plain': text } }] : shown;
}

function kindOf(data: MimeBundle): Piece['of'] {
  const html = typeof data['text/html'] === 'string' ? data['text/html'] : '';
  if (Object.keys(data).some((type) => FIGURE.test(type)) || /vegaEmbed|Plotly\.newPlot/.test(html)) return 'figure';
  return html.includes('<table') && !html.includes('sk-top-container') ? 'table' : 'text';
}

function chief(pieces: readonly Piece[]): Piece['of'] {
  return (['error', 'figure', 'table'] as const).find((kind) => pieces.some(({ of }) => of === kind)) ?? 'text';
}

/** Jupyter sorts the keys when it saves, and a kernel doesn't. */
function inOrder(_: string, value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    keysOf(value)
      .sort()
      .map((key) => [key, value[key]]),
  );
}

/** A form that only one of them has says nothing, as another front end may have saved more or fewer. */
function isSame(piece: Piece, other: Piece | undefined, passing: readonly RegExp[]): boolean {
  if (piece.of !== other?.of) return false;
  const shared = Object.keys(piece.data).filter((type) => type in other.data);
  const steady = (text: string, type: string): string =>
    (type === 'text/plain' ? passing : [...passing, ...PASSING_MARKUP])
      .reduce((rest, pattern) => rest.replace(pattern, ''), text)
      .trimEnd();
  return (
    shared.length > 0 &&
    shared.every((type) => {
      const [one = '', two = ''] = [piece, other].map(({ data: { [type]: value } }) =>
        typeof value === 'string' ? value : JSON.stringify(value, inOrder),
      );
      return one === two || steady(one, type) === steady(two, type);
    })
  );
}
