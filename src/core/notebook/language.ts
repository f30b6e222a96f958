import type { JsonObject } from '../json.ts';
import { readSetting } from './cell.ts';

type Spelling = readonly [extension: string, comment: string];

const SPELLINGS = new Map<string, Spelling>(
  Object.entries({
    ...{ python: ['.py', '#'], r: ['.R', '#'], julia: ['.jl', '#'], bash: ['.sh', '#'], ruby: ['.rb', '#'] },
    ...{ javascript: ['.js', '//'], typescript: ['.ts', '//'], java: ['.java', '//'], kotlin: ['.kt', '//'] },
    ...{ scala: ['.scala', '//'], rust: ['.rs', '//'], go: ['.go', '//'], 'c++': ['.cpp', '//'], 'c#': ['.cs', '//'] },
    ...{ matlab: ['.m', '%'], octave: ['.m', '%'], sql: ['.sql', '--'], haskell: ['.hs', '--'], lua: ['.lua', '--'] },
  } as const),
);

const PYTHON_INFO = { mimetype: 'text/x-python', nbconvert_exporter: 'python', pygments_lexer: 'ipython3' };

/** Lower case, and one name for all of Python's. */
export function normalLanguage(language: string): string {
  return language
    .trim()
    .toLowerCase()
    .replace(/^i?python ?[\d.]*$/, 'python');
}

/** The language that the notebook says it is in. It may not be that of a kernel that stands in. */
export function languageOf(metadata: JsonObject): string | undefined {
  const stated = [readSetting(metadata, 'kernelspec', 'language'), readSetting(metadata, 'language_info', 'name')];
  // VS Code writes "plaintext" into a notebook whose kernel has yet to be picked.
  return stated
    .map((name) => (typeof name === 'string' ? normalLanguage(name) : ''))
    .find((name) => name && name !== 'plaintext');
}

/** A version makes no difference, as in "c++17". */
export function spellingOf(language: string): Spelling | undefined {
  return SPELLINGS.get(language.replace(/ ?[\d.]+$/, ''));
}

/** A notebook's `language_info`, with what nbconvert needs to make a script. */
export function languageInfo(name: string): JsonObject {
  const [file_extension] = spellingOf(name) ?? [];
  return { ...(file_extension && { file_extension }), name, ...(name === 'python' && PYTHON_INFO) };
}
