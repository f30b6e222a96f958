// What the history shows of outputs: only text, formulas, the text of tables, pictures and charts' data. No markup
// of theirs reaches the page, so none can run, fetch or pass for a card.

import { groupBy } from '../../core/lists.ts';
import { type Chart, chartOf } from '../../core/notebook/charts.ts';
import type { MimeBundle, Output } from '../../core/notebook/output.ts';
import { asShown } from '../../core/running/as-shown.ts';
import { drawingOf, imageOf, onlyLoadsLibrary, richestOf } from '../outputs/drawings.ts';
import { withoutColours } from '../outputs/text.ts';
import { imageAddress } from '../outputs/values.ts';
import type { Grid } from './grid.ts';
import { readTable } from './read-table.ts';

export type Piece =
  | { readonly kind: 'text'; readonly text: string }
  /** Text with TeX in it. */
  | { readonly kind: 'formula'; readonly text: string }
  | { readonly kind: 'error'; readonly text: string }
  | { readonly kind: 'table'; readonly grid: Grid }
  /** With neither, it is something that only the notebook can show. */
  | { readonly kind: 'figure'; readonly address?: string; readonly chart?: Chart };

/** Either is absent where it is new, or has gone. */
export type Pair<Kind = Piece['kind']> = Kind extends unknown
  ? {
      readonly kind: Kind;
      readonly before?: Extract<Piece, { kind: Kind }>;
      readonly after?: Extract<Piece, { kind: Kind }>;
    }
  : never;

/** The pieces that differ, each with the one of its kind that it took the place of. */
export function pairsOf(before: readonly Output[], after: readonly Output[]): Pair[] {
  const [earlier, later] = [piecesOf(before), piecesOf(after)];
  const keys = earlier.map((piece): string | undefined => JSON.stringify(piece));
  const come = later.filter((piece) => {
    const index = keys.indexOf(JSON.stringify(piece));
    if (index >= 0) keys[index] = undefined;
    return index < 0;
  });
  const gone = groupBy(
    earlier.filter((_, index) => keys[index] !== undefined),
    ({ kind }) => kind,
  );
  const pairs = come.map((piece) => ({ kind: piece.kind, before: gone.get(piece.kind)?.shift(), after: piece }));
  const left = [...gone.values()].flat().map((piece) => ({ kind: piece.kind, before: piece }));
  return ([...pairs, ...left] as Pair[]).map(withEqualPadding);
}

/** A printed column that grows or shrinks moves every line, though only some have other figures. */
function withEqualPadding(pair: Pair): Pair {
  if (pair.kind !== 'text' || !pair.before || !pair.after) return pair;
  const unpadded = (line: string) => line.replace(/(?<=\S) +/g, ' ');
  const [earlier, later] = [pair.before.text.split('\n'), pair.after.text.split('\n')];
  const [unmoved, moved] = [new Set(later), new Map(later.map((line) => [unpadded(line), line]))];
  const text = earlier.map((line) => (unmoved.has(line) ? line : (moved.get(unpadded(line)) ?? line))).join('\n');
  return text === pair.after.text ? pair : { ...pair, before: { kind: 'text', text } };
}

function piecesOf(outputs: readonly Output[]): Piece[] {
  const pieces: Piece[] = [];
  for (const piece of asShown(outputs).flatMap(readOutput)) {
    const last = pieces.at(-1);
    if (piece.kind !== 'text' || last?.kind !== 'text') pieces.push(piece);
    else pieces[pieces.length - 1] = { kind: 'text', text: `${last.text}\n${piece.text}` };
  }
  return pieces;
}

function readOutput(output: Output): Piece[] {
  if (output.output_type === 'stream') return asText(output.text);
  if (output.output_type === 'error')
    return [{ kind: 'error', text: `${output.ename}: ${withoutColours(output.evalue)}` }];
  return 'data' in output ? readBundle(output.data) : [];
}

function readBundle(data: MimeBundle): Piece[] {
  const mimes = Object.keys(data);
  const mime = richestOf(mimes) ?? '';
  const source = sourceOf(data, mime);
  if (onlyLoadsLibrary(mimes, source)) return [];
  const picture = imageOf(mimes);
  if (picture) return [{ kind: 'figure', address: imageAddress(picture, data[picture]) }];
  const chart = chartOf(mime, source);
  if (chart) return [{ kind: 'figure', chart }];
  const drawing = drawingOf(mime, source);
  if (drawing?.kind === 'widget') return asText(sourceOf(data, 'text/plain'));
  // Markup with only handlers has all of its text in it.
  const isReadable = mime === 'text/html' && !/<(?:script|iframe)[\s>]/i.test(source);
  if (drawing && drawing.kind !== 'large-html' && !isReadable) return [{ kind: 'figure' }];
  if (mime === 'text/latex') return [{ kind: 'formula', text: source }];
  return mime === 'text/html' ? readHtml(source) : asText(source);
}

function sourceOf(data: MimeBundle, mime: string): string {
  const value = data[mime] ?? '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, mime.includes('/vnd.') ? 0 : 1);
}

/** The parser's document is inert: it runs and loads nothing. */
function readHtml(html: string): Piece[] {
  const { body } = new DOMParser().parseFromString(html, 'text/html');
  for (const unseen of body.querySelectorAll('style, script, template')) unseen.remove();
  const tables = [...body.querySelectorAll('table:not(table table)')].flatMap((table): Piece[] => {
    const grid = readTable(table as HTMLTableElement);
    if (grid) table.remove();
    return grid ? [{ kind: 'table', grid }] : [];
  });
  for (const cell of body.querySelectorAll('td, th')) cell.replaceChildren(`${cell.textContent.trim()}\u00a0\u00a0`);
  for (const block of body.querySelectorAll('tr, p, div, li, br, h1, h2, h3, h4')) block.after('\0');
  const lines = body.textContent.split('\0').map((line) => line.replace(/\s+/g, ' ').trim());
  return [...tables, ...asText(lines.filter(Boolean).join('\n'))];
}

function asText(printed: string): Piece[] {
  const text = withoutColours(printed).trimEnd();
  return text ? [{ kind: 'text', text }] : [];
}
