/** The helper's files, by their paths. Those that only the Variables panel needs are sent when it asks. */
export const HELPER_SOURCES = import.meta.glob<string>(['./**/*.py', '!./{tables,values}.py'], {
  base: './helper',
  query: '?raw',
  import: 'default',
  eager: true,
});
