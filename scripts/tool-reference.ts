// Writes the last section of docs/tools.md from the schemas that agents are sent. `npm run docs:tools` saves it.

import type { z } from 'zod';
import { TOOLS } from '../src/core/tools/index.ts';
import { listTool } from '../src/core/tools/mcp-shapes.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const MARKER = '<!-- Written by `npm run docs:tools` from here on. -->';

/** The page, with all that follows its marker written anew. */
export function withReference(page: string): string {
  const sections = TOOLS.map(listTool).map(({ name, description, inputSchema }) => {
    const rows = rowsOf(inputSchema, '').filter((row) => !/^\| `(notebookPath|why)`/.test(row));
    const table = ['| Input | Type | Default | Notes |', '| --- | --- | --- | --- |', ...rows].join('\n');
    return [`### \`${name}\``, description, ...(rows.length > 0 ? [table] : [])].join('\n\n');
  });
  return `${page.split(MARKER)[0]}${[MARKER, ...sections].join('\n\n')}\n`;
}

/** A row for each input, and for each field inside one. */
function rowsOf({ properties = {}, required = [] }: Schema, prefix: string): string[] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, field]) => {
    const fallback = field.default === undefined ? '' : code(field.default);
    const cells = [`\`${prefix}${name}\``, typeOf(field), required.includes(name) ? 'required' : fallback];
    const inner = itemsOf(field) ?? field;
    const path = `${prefix}${name}${inner === field ? '' : '[]'}.`;
    return [
      `| ${[...cells, field.description ?? ''].join(' | ')} |`,
      ...rowsOf(inner, path),
      ...variantsOf(inner, path),
    ];
  });
}

/** Each kind of a union gets one row, since its fields are those of a tool of its own. */
function variantsOf({ oneOf = [] }: Schema, path: string): string[] {
  return oneOf.map(({ properties: { type, ...rest } = {} }) => {
    const fields = Object.keys(rest).map((name) => `\`${name}\``);
    return `| \`${path}type\` | ${typeOf(type as Schema)} | | With ${fields.join(', ')} |`;
  });
}

function typeOf(schema: Schema): string {
  const { type = 'object', minimum, maximum, maxItems, maxLength } = schema;
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  if (choices) return choices.map(code).join(', ');
  const items = itemsOf(schema);
  const most = maximum ?? maxItems ?? maxLength;
  const bounds = [
    minimum !== undefined && `from ${minimum}`,
    most !== undefined && `up to ${most.toLocaleString('en')}`,
  ];
  return [items ? `list of ${typeOf(items)}s` : type, ...bounds].filter(Boolean).join(', ');
}

function itemsOf({ items }: Schema): Schema | undefined {
  return items as Schema | undefined;
}

function code(value: unknown): string {
  return `\`${JSON.stringify(value)}\``;
}
