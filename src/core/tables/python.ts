// Python's spelling of values.

import { DURATION_UNITS } from './duration.ts';
import type { ColumnKind } from './table.ts';

/** Whatever can't be seen is escaped, so a name can neither end the string nor hide what follows. */
export function quoted(text: string): string {
  const escaped = (character: string): string => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
  };
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escaped);
}

export const listOf = (items: readonly (string | number)[]): string => `[${items.join(', ')}]`;
export const dictOf = (items: readonly string[]): string => `{${items.join(', ')}}`;

/** A call, without the arguments that don't apply. */
export function callOf(name: string, ...given: readonly (string | false | undefined)[]): string {
  return `${name}(${given.filter(Boolean).join(', ')})`;
}

/** Collects the imports that a cell's code needs as it is written. */
export class Imports {
  readonly #lines = new Set<string>();

  /** Gives the name, and sees to its import. */
  need(name: keyof typeof IMPORTS): string {
    this.#lines.add(IMPORTS[name]);
    return name;
  }

  /** `value` is a check's. */
  literal(kind: ColumnKind, value: string): string {
    if (kind === 'text') return quoted(value);
    if (kind === 'truth') return value === 'true' ? 'True' : 'False';
    if (kind === 'decimal') return `${this.need('Decimal')}(${quoted(value)})`;
    if (kind === 'whole') return value;
    if (kind === 'real') return value.endsWith('inf') ? `float("${value}")` : value.replace(/^-?\d+$/, '$&.0');
    if (kind === 'duration') return `${this.need('dt')}.timedelta(${amountsOf(BigInt(value)).join(', ')})`;
    const parts = value.split(/\D/).map(Number);
    const needed = parts.slice(0, Math.max(3, parts.findLastIndex(Boolean) + 1));
    return `${this.need('dt')}.${kind === 'date' ? 'date' : 'datetime'}(${needed.join(', ')})`;
  }

  get lines(): string[] {
    return Object.values(IMPORTS).filter((line) => this.#lines.has(line));
  }
}

function amountsOf(microseconds: bigint): string[] {
  return DURATION_UNITS.flatMap(({ name, length }, at) => {
    const larger = DURATION_UNITS[at - 1]?.length;
    const amount = (larger ? microseconds % larger : microseconds) / length;
    return amount === 0n ? [] : `${name}=${amount}`;
  });
}

const IMPORTS = {
  dt: 'import datetime as dt',
  io: 'import io',
  json: 'import json',
  Decimal: 'from decimal import Decimal',
  Path: 'from pathlib import Path',
  pd: 'import pandas as pd',
  pl: 'import polars as pl',
  pa: 'import pyarrow as pa',
  feather: 'import pyarrow.feather as feather',
  pq: 'import pyarrow.parquet as pq',
};
