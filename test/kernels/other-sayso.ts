// Stands for a Sayso that a test can kill: it runs cells, and passes on what they print.

import { openKernels } from '../../src/kernels/index.ts';

const { options, cells } = JSON.parse(process.env.TASK);
const kernel = await (await openKernels(options)).forNotebook({ directory: options.root, metadata: {} });
for (const code of cells) await kernel.execute(code, ({ output }) => process.stdout.write(output?.text ?? ''));
