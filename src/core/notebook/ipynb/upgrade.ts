// nbformat 2 and 3 become 4.4, as they do in Jupyter. What has no place in 4 moves into the nearest metadata.

import { type Json, type JsonObject, keysOf, listOrEmpty, objectOrEmpty } from '../../json.ts';
import { readText } from './read.ts';
import { inOrder, splitLines } from './write.ts';

const MIME_TYPES = new Map([
  ['text', 'text/plain'],
  ['html', 'text/html'],
  ['latex', 'text/latex'],
  ['markdown', 'text/markdown'],
  ['svg', 'image/svg+xml'],
  ['png', 'image/png'],
  ['jpeg', 'image/jpeg'],
  ['pdf', 'application/pdf'],
  ['json', 'application/json'],
  ['javascript', 'application/javascript'],
]);

export function upgradeNotebook(old: JsonObject): JsonObject {
  const { worksheets, metadata, nbformat: _major, nbformat_minor: _minor, ...rest } = old;
  const sheets = listOrEmpty(worksheets).map(objectOrEmpty);
  const cells = sheets.flatMap((sheet) => listOrEmpty(sheet.cells)).map((cell) => upgradeCell(objectOrEmpty(cell)));
  const notes = sheets.map(({ cells, ...sheet }) => ({ ...sheet, cell_count: listOrEmpty(cells).length }));
  const plain = sheets.length <= 1 && sheets.every((sheet) => keysOf(objectOrEmpty(sheet.metadata)).length === 0);
  const kept = { ...rest, ...objectOrEmpty(metadata), worksheets: plain ? undefined : notes };
  return { cells, metadata: kept, nbformat: 4, nbformat_minor: 4 };
}

function upgradeCell(old: JsonObject): JsonObject {
  const { cell_type, source, input, level, outputs, prompt_number, language, metadata, ...rest } = old;
  const text = joinLines(input ?? source);
  const kept = { ...rest, language: language === 'python' ? undefined : language, ...objectOrEmpty(metadata) };
  if (cell_type === 'code') {
    const upgraded = listOrEmpty(outputs).map((output) => inOrder(upgradeOutput(objectOrEmpty(output))));
    return {
      cell_type,
      execution_count: prompt_number ?? null,
      metadata: kept,
      outputs: upgraded,
      source: splitLines(text),
    };
  }
  const marks = '#'.repeat(Math.min(Math.max(Number(level) || 1, 1), 6));
  const lines = cell_type === 'heading' ? [`${marks} ${text.replaceAll('\n', ' ')}`] : splitLines(text);
  const markdown = cell_type === 'heading' || cell_type === 'html' || cell_type === 'markdown';
  return { cell_type: markdown ? 'markdown' : 'raw', metadata: kept, source: lines };
}

function upgradeOutput(old: JsonObject): JsonObject {
  const { output_type, prompt_number, metadata, ...rest } = old;
  switch (output_type) {
    case 'stream':
      return { output_type, name: old.stream ?? 'stdout', text: splitLines(joinLines(old.text)) };
    case 'pyerr':
      return {
        output_type: 'error',
        ename: old.ename ?? old.etype ?? '',
        evalue: old.evalue ?? '',
        traceback: old.traceback ?? [],
      };
    case 'pyout':
    case 'display_data': {
      const data = byMimeType(rest, upgradeValue);
      const shown = { data, metadata: byMimeType(objectOrEmpty(metadata), (value) => value) };
      if (output_type === 'display_data') return { output_type, ...shown };
      return { output_type: 'execute_result', execution_count: prompt_number ?? null, ...shown };
    }
    default:
      return old;
  }
}

function byMimeType(old: JsonObject, upgrade: (value: Json, mime: string) => Json): JsonObject {
  const entries = keysOf(old).map((key) => {
    const mime = MIME_TYPES.get(key) ?? key;
    return [mime, upgrade(old[key] ?? null, mime)];
  });
  return Object.fromEntries(entries);
}

function upgradeValue(value: Json, mime: string): Json {
  if (mime !== 'application/json') return Array.isArray(value) ? splitLines(joinLines(value)) : value;
  try {
    return JSON.parse(joinLines(value));
  } catch {
    return value;
  }
}

/** The oldest files leave out the line endings. */
function joinLines(value: Json | undefined): string {
  return Array.isArray(value) && !/[\r\n]$/.test(readText(value[0])) ? value.join('\n') : readText(value);
}
