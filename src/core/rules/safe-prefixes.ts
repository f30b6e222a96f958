import type { SimpleCommand } from './shell.ts';

const SCRIPT = '<script>';

/**
 * The starts of commands that say what the whole command is for. No list of the unsafe ones could be complete: it
 * would need every interpreter and wrapper, and all that prints, writes, deletes or sends what its arguments name.
 */
const SAFE_PREFIXES = [
  ...['npm', 'pnpm', 'yarn'].flatMap((manager) => [`${manager} test`, `${manager} run ${SCRIPT}`]),
  ...['pip', 'pip3', 'uv pip'].flatMap((pip) => [`${pip} list`, `${pip} show`, `${pip} freeze`]),
  'conda list',
  'pytest',
  'mypy',
  'ruff check',
  'cargo test',
  'cargo check',
  'git status',
  'ls',
  'df',
].map((prefix) => prefix.split(' '));

/** The start of `command` that a rule may stand on, if it has one. */
export function safePrefixOf(command: SimpleCommand): string[] | undefined {
  const fits = (expected: string, index: number): boolean => {
    const word = command[index];
    if (!word || word.expands) return false;
    return expected === SCRIPT ? /^\w[\w:.-]*$/.test(word.text) : word.text === expected;
  };
  const prefix = SAFE_PREFIXES.find((words) => words.every(fits));
  return prefix && command.slice(0, prefix.length).map((word) => word.text);
}
