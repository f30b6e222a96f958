// Runs the tests that depend on the kernel's Python in other environments than the tests' own. Arguments name some.

import { dirname, join } from 'node:path';
import { refresh } from './prepare.js';
import { python, pythonIn, root, run } from './tools.js';

const TESTS = [
  'test/kernels/contract.test.ts',
  'test/kernels/replies.test.ts',
  'test/dataflow/cases.test.ts',
  'test/dataflow/helper.test.ts',
  'test/dataflow/disk.test.ts',
  'test/dataflow/report.test.ts',
  'src/server/variables',
];

/** The Python for each file of test/environments. pandas 1.5 was built for none after 3.11. */
const PYTHONS = new Map([
  ['old', '3.11'],
  ['uv', python],
]);

const uv = join(dirname(python), 'uv');
const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : PYTHONS.keys()) {
  const [environment, requirements] = [join(root, '.cache', 'environments', name), `test/environments/${name}.txt`];
  refresh(`Making the ${name} environment`, environment, [requirements, 'test/requirements.txt'], () => {
    run(uv, 'venv', '--quiet', '--clear', '--python', PYTHONS.get(name) ?? python, environment);
    run(uv, 'pip', 'install', '--quiet', '--python', pythonIn(environment), '-r', requirements);
  });
  console.error(`Testing in the ${name} environment…`);
  process.env.SAYSO_TEST_ENVIRONMENT = environment;
  run('npx', 'vitest', 'run', '--testNamePattern', '^(?!.*embedded)', ...TESTS);
}
