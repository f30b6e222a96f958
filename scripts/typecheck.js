import { python, run } from './tools.js';

for (const project of ['src/core', 'src/web', '.']) run('npx', 'tsc', '--project', project);
run(python, '-m', 'mypy');
