import { isJsonObject, type Json, keysOf } from '../../json.ts';
import type { Layout } from './layout.ts';

/** How a file writes its JSON. */
export interface Style {
  /** Empty in a file that is all on one line. */
  readonly newline: string;
  readonly indent: string;
  readonly colon: string;
  readonly comma: string;
  /** Other characters are written as `\u` escapes. */
  readonly asciiOnly: boolean;
}

export const JUPYTER_STYLE: Style = { newline: '\n', indent: ' ', colon: ': ', comma: ',', asciiOnly: false };

const NOT_ASCII = /[\u0080-\uffff]/g;
const ESCAPED_NOT_ASCII = /(?<!\\)(?:\\\\)*\\u(?!00[0-7])/;

export function styleOf(text: string, { members: [first, second] }: Layout): Style {
  const [, newline = '', indent = ''] = /(\r\n|\n|\r)([ \t]*)$/.exec(first?.gap ?? '') ?? [];
  return {
    newline,
    indent,
    colon: /[ \t]*:[ \t]*/.exec(first?.label.slice(first.label.lastIndexOf('"')) ?? '')?.[0] ?? ': ',
    comma: /,[ \t]*/.exec(second?.gap ?? '')?.[0] ?? ',',
    asciiOnly: text.includes('\\u') && text.search(NOT_ASCII) === -1 && ESCAPED_NOT_ASCII.test(text),
  };
}

/** `margin` is the indentation of the line on which the value starts. */
export function printJson(value: Json | undefined, style: Style, margin = ''): string {
  if (typeof value === 'string') return printString(value, style);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const inner = margin + style.indent;
  const [open, close] = isJsonObject(value) ? '{}' : '[]';
  const members = isJsonObject(value)
    ? keysOf(value).map((key) => printLabel(key, style) + printJson(value[key], style, inner))
    : value.map((item) => printJson(item, style, inner));
  if (members.length === 0) return `${open}${close}`;
  const line = style.newline + inner;
  return `${open}${line}${members.join(style.comma + line)}${style.newline}${margin}${close}`;
}

export function printLabel(key: string, style: Style): string {
  return printString(key, style) + style.colon;
}

export function printString(value: string, style: Style): string {
  const literal = JSON.stringify(value);
  if (!style.asciiOnly) return literal;
  return literal.replace(NOT_ASCII, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
