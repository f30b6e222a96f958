import { basename, isAbsolute, join, resolve } from 'node:path';
import { normalLanguage } from '../../core/notebook/language.ts';
import { inheritedEnvironment } from '../../system/environment.ts';
import { findOnPath, isProgram } from '../../system/programs.ts';
import type { KernelCandidate } from '../candidate.ts';
import { activatedEnvironment, prefixOf } from '../local/environment.ts';
import { connectLocal, ipykernelAt, type Launch } from '../local/transport.ts';
import { livesIn } from './files.ts';
import { installerFor, pipStandInFor, spellCommands } from './installers.ts';
import type { Kernelspec } from './kernelspecs.ts';
import { isEnvironment } from './places.ts';
import { hasIpykernel, loadsNothingFrom, type Python, readPython } from './pythons.ts';

export function pythonCandidate(root: string, python: Python): KernelCandidate {
  const { path, version } = python;
  const prefix = prefixOf(path);
  const label = ['Python', version, `(${isEnvironment(prefix) ? basename(prefix) : place(prefix)})`];
  const argv = [path, '-m', 'ipykernel_launcher', '-f', '{connection_file}'];
  // Made anew for each start, since the environment can have changed.
  const launch = (): Launch => ({
    argv,
    env: activatedEnvironment(path),
    interruptMode: 'signal',
    pip: pipStandInFor(root, python),
  });
  const lacksIpykernel = !hasIpykernel(python);
  return {
    choice: {
      id: `python:${path}`,
      label: label.filter(Boolean).join(' '),
      language: 'python',
      origin: 'environment',
      detail: path,
      ...(lacksIpykernel && { install: spellCommands(installerFor(root, python, ['ipykernel'])) }),
    },
    installer: (packages) => installerFor(root, python, packages),
    onlyByPick: lacksIpykernel,
    get startsClean() {
      return loadsNothingFrom(root, python, launch().env);
    },
    launch,
    connectIn: (directory) => connectLocal(launch(), directory),
  };
}

function place(prefix: string): string {
  return /pyenv|homebrew|conda/i.exec(prefix)?.[0].toLowerCase() ?? 'system';
}

const prefixOfSpec = ({ folder }: Kernelspec): string => resolve(folder, '../../../..');

/** A bare `python` or `R` means the one that the kernelspec was installed with. */
function findProgram(word: string, spec: Kernelspec, pythons: readonly Python[]): string | undefined {
  if (isAbsolute(word)) return isProgram(word) ? word : undefined;
  const prefix = prefixOfSpec(spec);
  if (ipykernelAt(spec.argv) < 0) return [join(prefix, 'bin', word), ...findOnPath(word)].find(isProgram);
  const able = pythons.filter(hasIpykernel);
  return (able.find((python) => prefixOf(python.path) === prefix) ?? able[0])?.path;
}

/** Gives nothing for a kernelspec whose program is gone, as happens when its environment is deleted. */
export function kernelspecCandidate(root: string, spec: Kernelspec, pythons: readonly Python[]): KernelCandidate[] {
  const [word = '', ...args] = spec.argv.map((each) =>
    each.replaceAll('{resource_dir}', () => spec.folder).replaceAll('{prefix}', () => prefixOfSpec(spec)),
  );
  const program = findProgram(word, spec, pythons);
  if (!program) return [];
  const argv = [program, ...args];
  const moduleAt = ipykernelAt(argv);
  const python = () => pythons.find(({ path }) => path === program) ?? readPython(program);
  // Deno's kernelspec doesn't say that it takes the message, and the signal ends it.
  const interruptMode = /^deno(\.exe)?$/.test(basename(program)) ? 'message' : spec.interrupt_mode;
  const launch = (): Launch => {
    const base =
      moduleAt >= 0 || isEnvironment(prefixOf(program)) ? activatedEnvironment(program) : inheritedEnvironment();
    const expand = (value: string) => value.replace(/\$\{(\w+)\}|\$(\w+)/g, (all, a, b) => base[a ?? b] ?? all);
    const own = Object.entries(spec.env).map(([name, value]) => [name, expand(value)]);
    const pip = moduleAt >= 0 ? pipStandInFor(root, python()) : undefined;
    return { argv, env: { ...base, ...Object.fromEntries(own) }, interruptMode, pip };
  };
  const { name, display_name: label = name, folder } = spec;
  const language = normalLanguage(spec.language);
  // Other kernels read start-up files from their working directory, as R does with `.Rprofile`. Options can name some.
  const isPlainIpykernel = moduleAt >= 0 && argv.slice(moduleAt + 2).join(' ') === '-f {connection_file}';
  return [
    {
      choice: { id: `kernelspec:${name}`, label, language, origin: 'kernelspec', detail: folder },
      kernelspec: { display_name: label, language: spec.language, name },
      // With more before `-m`, the program is a wrapper such as `uv run`, and not the kernel's Python.
      installer: moduleAt === 1 ? (packages) => installerFor(root, python(), packages) : undefined,
      get startsClean() {
        return isPlainIpykernel && !livesIn(root, folder) && loadsNothingFrom(root, python(), launch().env);
      },
      launch,
      connectIn: (directory) => connectLocal(launch(), directory),
    },
  ];
}
