// Stands for a Sayso that a test can kill: it runs one cell, and passes on what the cell prints.

import { openKernels } from '../../src/kernels/index.ts';

const { options, code } = JSON.parse(process.env.TASK);
const kernel = await (await openKernels(options)).forNotebook({ directory: options.root, metadata: {} });
await kernel.execute(code, ({ output }) => process.stdout.write(output?.text ?? ''));
