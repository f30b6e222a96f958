// A language is fetched when it is first asked for, and is plain text till then.

import type { Language } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { lazyModule } from '../lazy-module.tsx';

type Others = typeof import('./other-languages.ts');

const PYTHON = ['python', 'python3', 'py', 'ipython', 'ipython3'];
const NAMES: readonly (readonly [keyof Others['LANGUAGES'], ...string[]])[] = [
  ['markdown', 'md'],
  ['shell', 'sh', 'bash', 'zsh'],
  ['r'],
  ['julia', 'jl'],
  ['sql'],
  ['javascript', 'js'],
  ['typescript', 'ts'],
  ['json'],
  ['yaml', 'yml'],
  ['toml'],
];

export const colouring = lazyModule(() => import('./colouring.ts'));
const others = lazyModule(() => import('./other-languages.ts'));

/** By a language's name or a file's extension. */
export function languageNamed(name: string | undefined): Language | undefined {
  const wanted = name?.toLowerCase() ?? '';
  if (PYTHON.includes(wanted)) return colouring.request()?.pythonLanguage;
  const key = NAMES.find((names) => names.includes(wanted))?.[0];
  return key && others.request()?.LANGUAGES[key];
}

/** For whatever colours code: it renders again when a language has come. Gives the number of arrivals. */
export function useLanguages(): number {
  return [colouring.useLoaded(), others.useLoaded()].filter(Boolean).length;
}

/** Markdown for an editor, which also colours fenced code and carries lists on. */
export function markdownSupport(): Extension | undefined {
  return others
    .request()
    ?.markdown({ base: languageNamed('md'), codeLanguages: (name) => languageNamed(name) ?? null });
}

/** For what colours code once, and can't come back to it. */
export async function loadLanguages(): Promise<void> {
  await Promise.all([colouring.load(), others.load()]);
}
