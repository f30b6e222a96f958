import { defineConfig } from 'vitest/config';

/** The folders that `npm run test:NAME` runs, and `npm test` doesn't. */
const APART: Record<string, readonly string[]> = {
  page: ['test/page', 'test/notebook', 'test/outputs', 'test/workspace'],
  kernels: ['test/kernels', 'test/files/faults', 'src/server/tables', 'src/server/variables'],
  agents: ['test/agents', 'test/chat', 'test/outside'],
  lab: ['test/lab'],
  waits: ['test/waits'],
};
/** The main flows, which `npm run test:firefox` goes through once more. */
const IN_FIREFOX = ['main-job/main-job', 'notebook/running', 'page/reports', 'page/trying', 'page/undo'];
const ALL = '{src,bench,test}/**/*.test.ts';

/** With no mode any file can be named. */
function filesOf(mode: string): string[] {
  const inFolders = (folders: readonly string[]) => folders.map((folder) => `${folder}/*.test.ts`);
  if (mode === 'firefox') return IN_FIREFOX.map((name) => `test/${name}.test.ts`);
  if (mode === 'core') return [ALL, ...inFolders(Object.values(APART).flat()).map((files) => `!${files}`)];
  return APART[mode] ? inFolders(APART[mode]) : [ALL];
}

export default defineConfig(({ mode }) => ({
  test: {
    include: filesOf(mode),
    // Tests wait for real kernels and browsers. These limits only end a test that hangs.
    testTimeout: mode === 'waits' ? 360_000 : 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    maxWorkers: 2,
    // Where a machine sets this, each kernel would compile its libraries anew.
    env: { PYTHONDONTWRITEBYTECODE: '' },
  },
}));
