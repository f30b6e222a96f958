// A chart in a line. Its data may be of any shape, as a file can hold anything.

import { isJsonObject, type Json, type JsonObject, listOrEmpty, objectOrEmpty } from '../json.ts';
import type { Chart } from '../notebook/charts.ts';
import { counted } from '../text.ts';
import { slice } from './budget.ts';

const LONGEST_PART = 100;
const MOST_PARTS = 200;
const POINTS_OF_TRACE = ['z', 'x', 'y', 'values', 'labels', 'lat', 'locations', 'r'];
const PARTS_OF_VIEW = ['layer', 'concat', 'hconcat', 'vconcat', 'spec', 'marks'];

interface Outline {
  readonly kinds: readonly string[];
  readonly title: string;
  readonly axes: Readonly<Record<string, string>>;
  readonly points: number;
}

/** Such as `[Plotly chart: scatter; title: Visits; x: age; y: visits; 120 points]`. */
export function describeChart({ kind, source }: Chart): string {
  const figure = objectOrEmpty(parsed(source));
  const { kinds, title, axes, points } = kind === 'plotly' ? outlinePlotly(figure) : outlineVega(figure);
  const labelled = Object.entries({ title, ...axes }).map(([label, text]) => text && `${label}: ${text}`);
  const parts = [[...new Set(kinds)].filter(Boolean).join(', '), ...labelled, points > 0 && counted(points, 'point')];
  const text = parts.flatMap((part) => (part ? slice(part, 0, LONGEST_PART) : [])).join('; ');
  return `[${kind === 'plotly' ? 'Plotly' : 'Vega'} chart: ${text || 'empty'}]`;
}

function parsed(source: string): Json | undefined {
  try {
    return JSON.parse(source);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Both libraries take a title as a text, as lines, or as an object with either. */
function wordsOf(value: Json | undefined): string {
  const words = [isJsonObject(value) ? value.text : value].flat();
  return words.filter((word) => typeof word === 'string').join(' ');
}

function outlinePlotly({ data, layout }: JsonObject): Outline {
  const traces = listOrEmpty(data).map(objectOrEmpty);
  const { title, xaxis, yaxis, legend } = objectOrEmpty(layout);
  const titleOf = (part: Json | undefined) => wordsOf(objectOrEmpty(part).title);
  const pointsOf = (trace: JsonObject) => POINTS_OF_TRACE.map((key) => lengthOf(trace[key])).find(Boolean) ?? 0;
  return {
    kinds: traces.map(({ type = 'scatter', mode }) => (wordsOf(mode).includes('lines') ? 'line' : wordsOf(type))),
    title: wordsOf(title),
    axes: { x: titleOf(xaxis), y: titleOf(yaxis), legend: titleOf(legend) },
    points: traces.reduce((sum, trace) => sum + pointsOf(trace), 0),
  };
}

/** Plotly sends a numpy array as base64, with a dtype that ends in the size of an item. */
function lengthOf(values: Json | undefined): number {
  if (Array.isArray(values)) return values.flat().length;
  const { bdata, dtype } = objectOrEmpty(values);
  const bytes = wordsOf(bdata).replace(/==?$/, '').length * 0.75;
  return Math.floor(bytes / (Number(/[1248]/.exec(wordsOf(dtype))) || 1));
}

function outlineVega(spec: JsonObject): Outline {
  const views = [spec];
  for (const view of views) {
    const parts = PARTS_OF_VIEW.flatMap((key) => view[key] ?? []).filter(isJsonObject);
    views.push(...parts.slice(0, MOST_PARTS - views.length));
  }
  const channel = (name: string): string => {
    const encodings = views.map(({ encoding }) => objectOrEmpty(objectOrEmpty(encoding)[name]));
    const fields = encodings.map(({ title, aggregate, field }) => {
      return wordsOf(title) || (aggregate ? `${wordsOf(aggregate)}(${wordsOf(field)})` : wordsOf(field));
    });
    return [...new Set(fields)].filter(Boolean).join(', ');
  };
  const inline = views.flatMap(({ data }) => data ?? []).map((data) => objectOrEmpty(data).values);
  const tables = [...Object.values(objectOrEmpty(spec.datasets)), ...inline];
  return {
    kinds: views.map(({ mark, type }) => wordsOf(isJsonObject(mark) ? mark.type : (mark ?? type))),
    title: views.map(({ title }) => wordsOf(title)).find(Boolean) ?? '',
    axes: { x: channel('x'), y: channel('y'), color: channel('color') },
    points: tables.reduce<number>((sum, rows) => sum + listOrEmpty(rows).length, 0),
  };
}
