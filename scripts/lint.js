import { python, run } from './tools.js';

run('npx', 'biome', 'check', '--error-on-warnings', '.');
run(python, '-m', 'ruff', 'check', '.');
run(python, '-m', 'ruff', 'format', '--check', '.');
