import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/tools.js';

test('the script that the first view waits for stays under 730 kB, which one import of a dialog would break', () => {
  const page = join(root, 'dist/page');
  const scripts = readFileSync(join(page, 'index.html'), 'utf8').match(/assets\/[^"]+\.js/g);
  expect(scripts.reduce((sum, path) => sum + statSync(join(page, path)).size, 0)).toBeLessThan(730_000);
});
