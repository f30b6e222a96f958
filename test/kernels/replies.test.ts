// Parts of the Jupyter protocol that only a full ipykernel reaches.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { python } from '../../scripts/tools.js';
import { begin, isolateMachine, openKernel, run, textOf } from './support.ts';

isolateMachine();

test('shows what %load brings, closes a comm that nothing here listens to, and ends at exit()', async () => {
  const { kernel } = await openKernel({ python, files: { 'beside.py': 'answer = 42' } });
  expect(await textOf(kernel, '%load beside.py')).toContain('answer = 42');
  await run(kernel, 'import comm\nclosed = []\ncomm.create_comm(target_name="other").on_close(closed.append)');
  await expect.poll(() => kernel.evaluate('str(len(closed))')).toBe('1');
  expect(await run(kernel, 'exit()')).toMatchObject({ status: 'aborted', reason: 'The code ended the kernel.' });
  expect((await run(kernel, 'closed')).ename).toBe('NameError');
});

test('sends a text of any length whole, in pieces', async () => {
  const { kernel } = await openKernel({ python });
  const { text, outputs } = await run(kernel, 'print("é😀" * 2_000_000)');
  expect(text === `${'é😀'.repeat(2_000_000)}\n`).toBe(true);
  expect(outputs.length).toBeGreaterThan(3);
});

test('an interrupt that comes before its cell has begun still ends that cell', async () => {
  const { kernel, root } = await openKernel({ python });
  await run(kernel, 'import os, time\ndef wait():\n    while not os.path.exists("go"): time.sleep(0.01)');
  const ahead = kernel.evaluate('str(wait())');
  const endless = begin(kernel, 'while True: pass');
  await kernel.interrupt();
  writeFileSync(join(root, 'go'), '');
  await ahead;
  expect((await endless.done).ename).toBe('KeyboardInterrupt');
});
