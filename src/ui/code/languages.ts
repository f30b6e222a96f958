import { markdownLanguage } from '@codemirror/lang-markdown';
import { pythonLanguage } from '@codemirror/lang-python';
import { type Language, StreamLanguage } from '@codemirror/language';
import { javascript, json, typescript } from '@codemirror/legacy-modes/mode/javascript';
import { julia } from '@codemirror/legacy-modes/mode/julia';
import { r } from '@codemirror/legacy-modes/mode/r';
import { shell } from '@codemirror/legacy-modes/mode/shell';
import { standardSQL } from '@codemirror/legacy-modes/mode/sql';
import { toml } from '@codemirror/legacy-modes/mode/toml';
import { yaml } from '@codemirror/legacy-modes/mode/yaml';

const LANGUAGES: readonly (readonly [names: readonly string[], Language])[] = [
  [['python', 'python3', 'py', 'ipython', 'ipython3'], pythonLanguage],
  [['markdown', 'md'], markdownLanguage],
  [['shell', 'sh', 'bash', 'zsh'], StreamLanguage.define(shell)],
  [['r'], StreamLanguage.define(r)],
  [['julia', 'jl'], StreamLanguage.define(julia)],
  [['sql'], StreamLanguage.define(standardSQL)],
  [['javascript', 'js'], StreamLanguage.define(javascript)],
  [['typescript', 'ts'], StreamLanguage.define(typescript)],
  [['json'], StreamLanguage.define(json)],
  [['yaml', 'yml'], StreamLanguage.define(yaml)],
  [['toml'], StreamLanguage.define(toml)],
];

/** By a language's name or a file's extension. */
export function languageNamed(name: string | undefined): Language | undefined {
  return LANGUAGES.find(([names]) => names.includes(name?.toLowerCase() ?? ''))?.[1];
}
