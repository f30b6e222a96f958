import { parseWith } from '../core/python/analysis/parse.ts';
import type { Parse } from '../core/python/analysis/syntax.ts';
import { loadParser } from '../system/tree-sitter.ts';

let loading: Promise<Parse> | undefined;

export function loadPythonParser(): Promise<Parse> {
  loading ??= loadParser('tree-sitter-python/tree-sitter-python.wasm').then(parseWith);
  return loading;
}
