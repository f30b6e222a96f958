import grammarUrl from 'tree-sitter-python/tree-sitter-python.wasm?url';
import runtimeUrl from 'web-tree-sitter/web-tree-sitter.wasm?url';
import { parseWith } from '../../core/python/analysis/parse.ts';
import type { Parse } from '../../core/python/analysis/syntax.ts';

export async function loadPythonParser(): Promise<Parse> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init({ locateFile: () => runtimeUrl });
  return parseWith(new Parser().setLanguage(await Language.load(grammarUrl)));
}
