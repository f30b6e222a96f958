// Runs the tests that depend on the kernel's Python in other environments than the tests' own. Arguments name some.

import { dirname, join } from 'node:path';
import { refresh } from './prepare.js';
import { python, pythonIn, root, run } from './tools.js';

const OF_KERNELS = ['test/kernels/contract.test.ts', 'test/kernels/replies.test.ts', 'test/dataflow/disk.test.ts'];
const OF_LIBRARIES = [
  'test/dataflow/cases.test.ts',
  'test/dataflow/helper.test.ts',
  'test/dataflow/report.test.ts',
  'src/server/variables',
];

/** By the files of test/environments. pandas 1.5 was built for no Python after 3.11, and uv's has today's libraries. */
const ENVIRONMENTS = new Map([
  ['old', { base: '3.11', tests: [...OF_KERNELS, ...OF_LIBRARIES] }],
  ['uv', { base: python, tests: OF_KERNELS }],
]);

const uv = join(dirname(python), 'uv');
const named = process.argv.slice(2);
for (const [name, { base, tests }] of ENVIRONMENTS) {
  if (named.length > 0 && !named.includes(name)) continue;
  const [environment, requirements] = [join(root, '.cache', 'environments', name), `test/environments/${name}.txt`];
  refresh(`Making the ${name} environment`, environment, [requirements, 'test/requirements.txt'], () => {
    run(uv, 'venv', '--quiet', '--clear', '--python', base, environment);
    run(uv, 'pip', 'install', '--quiet', '--python', pythonIn(environment), '-r', requirements);
  });
  console.error(`Testing in the ${name} environment…`);
  process.env.SAYSO_TEST_ENVIRONMENT = environment;
  run('npx', 'vitest', 'run', '--testNamePattern', '^(?!.*embedded)', ...tests);
}
