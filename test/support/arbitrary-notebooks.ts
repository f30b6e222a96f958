import fc from 'fast-check';
import { newCell } from '../../src/core/notebook/cell.ts';
import { applyOperations } from '../../src/core/notebook/operations.ts';
import { inverseOf } from '../../src/core/notebook/undo.ts';

const AWKWARD = ['a', 'b = 1', ' ', '\n', '\n', '\r\n', '\r', '"', '\\', '/', 'é', '😀', '😁', '\u2028', '{', ']', ','];
export const text = fc.array(fc.constantFrom(...AWKWARD), { maxLength: 8 }).map((parts) => parts.join(''));

const key = fc.constantFrom('a', 'b', 'z', '10', '2', 'constructor', 'é"');
const plain = { maxKeys: 3, noNullPrototype: true };
const scalar = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null));
const value = fc.oneof(scalar, fc.array(scalar, { maxLength: 3 }), fc.dictionary(key, scalar, plain));
export const metadata = fc.dictionary(key, value, plain);

const record = (fields) => fc.record(fields, { noNullPrototype: true });
const data = record({ 'text/plain': text, 'application/json': value });
const count = fc.option(fc.nat(99));
const output = fc.oneof(
  record({ output_type: fc.constant('stream'), name: fc.constantFrom('stdout', 'stderr'), text }),
  record({ output_type: fc.constant('display_data'), data, metadata }),
  record({ output_type: fc.constant('execute_result'), data, metadata, execution_count: count }),
  record({ output_type: fc.constant('error'), ename: text, evalue: text, traceback: fc.array(text, { maxLength: 2 }) }),
);
const code = record({
  type: fc.constant('code'),
  source: text,
  metadata,
  outputs: fc.array(output, { maxLength: 3 }),
  executionCount: count,
});
const prose = record({ type: fc.constantFrom('markdown', 'raw'), source: text, metadata }).map((cell) => ({
  ...cell,
  outputs: [],
  executionCount: null,
}));
const content = fc.oneof(code, prose);

export const notebook = record({ cells: fc.array(content, { maxLength: 6 }), metadata }).map(({ cells, metadata }) => ({
  cells: cells.map((cell, index) => ({ id: `c${index}`, ...cell })),
  metadata,
}));

/** Edits that fit any notebook: `operationsFor` picks their cells. */
export const edits = fc.array(
  record({
    kind: fc.constantFrom('insert', 'delete', 'move', 'source', 'replace', 'metadata'),
    at: fc.nat(),
    to: fc.nat(),
    content,
  }),
  { maxLength: 6 },
);

export function operationsFor(start, wanted, idPrefix = 'new') {
  let current = start;
  return wanted.map(({ kind, at, to, content }, index) => {
    const { cells } = current;
    const cellId = cells[at % cells.length]?.id;
    const after = cells[to % (cells.length + 1)]?.id ?? null;
    const choices = {
      insert: { kind: 'insert', cell: { ...newCell('code', '', idPrefix + index), ...content }, after },
      delete: { kind, cellId },
      move: { kind, cellId, after },
      source: { kind: 'update', cellId, fields: { source: content.source } },
      replace: { kind: 'update', cellId, fields: content },
      metadata: { kind, metadata: content.metadata },
    };
    const operation = choices[cellId ? kind : 'insert'];
    current = applyOperations(current, [operation]).notebook;
    return operation;
  });
}

export const edited = (start, wanted, idPrefix) =>
  applyOperations(start, operationsFor(start, wanted, idPrefix)).notebook;

/** The notebook after the operations, and the operations that undo them. */
export function withInverse(start, operations) {
  const { notebook, change } = applyOperations(start, operations);
  return { notebook, inverse: inverseOf(change, notebook) };
}
