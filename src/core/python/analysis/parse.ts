import type { Parser, TreeCursor } from 'web-tree-sitter';
import type { Parse, SyntaxNode } from './syntax.ts';

interface GrowingNode extends SyntaxNode {
  readonly children: SyntaxNode[];
}

/** Copies the tree out of WebAssembly's memory. It loops, as generated code can be nested thousands deep. */
function copyTree(cursor: TreeCursor, source: string): SyntaxNode {
  const root: GrowingNode = { type: 'module', field: null, text: source, children: [] };
  const parents = [root];
  let more = cursor.gotoFirstChild();
  while (more) {
    const type = cursor.nodeIsNamed && cursor.nodeType;
    if (type && type !== 'comment' && type !== 'line_continuation') {
      const text = source.slice(cursor.startIndex, cursor.endIndex);
      const node: GrowingNode = { type, field: cursor.currentFieldName, text, children: [] };
      parents.at(-1)?.children.push(node);
      if (type !== 'identifier' && cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
    }
    while (more && !cursor.gotoNextSibling()) more = cursor.gotoParent() && parents.pop() !== root;
  }
  return root;
}

/** Each host loads the parser, with Python's grammar, in its own way. */
export function parseWith(parser: Parser): Parse {
  return (python) => {
    const tree = parser.parse(python);
    if (!tree) throw new Error('The Python grammar is not loaded.');
    const cursor = tree.walk();
    try {
      return { root: copyTree(cursor, python), hasError: tree.rootNode.hasError };
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}
