import type { Cell } from '../notebook/cell.ts';
import type { Output } from '../notebook/output.ts';
import { hashSource } from '../text.ts';

const MOST_HASHED = 2000;
const hashes = new WeakMap<Cell['outputs'], string>();

/** Progress bars and tracebacks are left out, as programs save those differently. */
function textOf(output: Output): string {
  if (output.output_type === 'stream') return output.name === 'stdout' ? output.text : '';
  return output.output_type === 'error' ? output.ename : String(output.data['text/plain'] ?? '');
}

/** Of the start of a cell's plain text, however that is split into outputs. */
export function hashOfShown({ outputs }: Cell): string {
  const startOf = (text: string) => text.slice(0, MOST_HASHED);
  const hash = hashes.get(outputs) ?? hashSource(startOf(outputs.map(textOf).map(startOf).join('')));
  hashes.set(outputs, hash);
  return hash;
}
