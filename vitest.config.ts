import { defineConfig } from 'vitest/config';

/** Folders of test/ with a command of their own: `npm run test:agents`, `test:lab` and `test:waits`. */
const APART = ['agents', 'lab', 'waits'];

export default defineConfig(({ mode }) => ({
  test: {
    include: APART.includes(mode)
      ? [`test/${mode}/*.test.ts`]
      : ['{src,bench,test}/**/*.test.ts', ...APART.map((folder) => `!test/${folder}/**`)],
    // Tests wait for real kernels and browsers. These limits only end a test that hangs.
    testTimeout: mode === 'waits' ? 360_000 : 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 25 } },
    maxWorkers: 2,
  },
}));
