/** The helper's files, by their paths. */
export const HELPER_SOURCES = import.meta.glob<string>(['./**/*.py'], {
  base: './helper',
  query: '?raw',
  import: 'default',
  eager: true,
});
