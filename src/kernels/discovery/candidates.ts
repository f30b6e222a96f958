import { basename, isAbsolute, resolve } from 'node:path';
import type { Candidate } from '../candidate.ts';
import { activatedEnvironment, inheritedEnvironment, prefixOf } from '../local/environment.ts';
import { connectLocal, ipykernelAt, type Launch } from '../local/transport.ts';
import { normalLanguage } from '../pick.ts';
import { findOnPath, isProgram, livesIn } from './files.ts';
import type { Kernelspec } from './kernelspecs.ts';
import { importsNothingFrom, isEnvironment, type Python, pythonIn } from './pythons.ts';

/** Other kernels read start-up files from their working directory, as R does with `.Rprofile`. */
function startsClean(root: string, { argv, env }: Launch): boolean {
  return ipykernelAt(argv) >= 0 && !livesIn(root, argv[0] ?? '') && importsNothingFrom(root, env);
}

export function pythonCandidate(root: string, { path, version }: Python): Candidate {
  const prefix = prefixOf(path);
  const label = ['Python', version, `(${isEnvironment(prefix) ? basename(prefix) : place(prefix)})`];
  const argv = [path, '-m', 'ipykernel_launcher', '-f', '{connection_file}'];
  const launch: Launch = { argv, env: activatedEnvironment(path), interruptMode: 'signal' };
  return {
    choice: {
      id: `python:${path}`,
      label: label.filter(Boolean).join(' '),
      language: 'python',
      origin: 'environment',
      detail: path,
    },
    startsClean: startsClean(root, launch),
    connectIn: (directory) => connectLocal(launch, directory),
  };
}

function place(prefix: string): string {
  return /pyenv|homebrew|conda/i.exec(prefix)?.[0].toLowerCase() ?? 'system';
}

/** A bare `python` means the Python that the kernelspec was installed with. */
function findProgram(word: string, spec: Kernelspec, pythons: readonly Python[]): string | undefined {
  if (isAbsolute(word)) return isProgram(word) ? word : undefined;
  const prefix = resolve(spec.folder, '../../../..');
  if (ipykernelAt(spec.argv) < 0) return (/^python[\d.]*$/.test(word) && pythonIn(prefix)) || findOnPath(word)[0];
  const able = pythons.filter((python) => python.hasIpykernel);
  return (able.find((python) => prefixOf(python.path) === prefix) ?? able[0])?.path;
}

/** Gives nothing for a kernelspec whose program is gone, as happens when its environment is deleted. */
export function kernelspecCandidate(root: string, spec: Kernelspec, pythons: readonly Python[]): Candidate[] {
  const [word = '', ...args] = spec.argv.map((each) => each.replaceAll('{resource_dir}', () => spec.folder));
  const program = findProgram(word, spec, pythons);
  if (!program) return [];
  const argv = [program, ...args];
  const base = ipykernelAt(argv) >= 0 ? activatedEnvironment(program) : inheritedEnvironment();
  const expand = (value: string) => value.replace(/\$\{(\w+)\}|\$(\w+)/g, (all, a, b) => base[a ?? b] ?? all);
  const own = Object.entries(spec.env).map(([name, value]) => [name, expand(value)]);
  const launch: Launch = { argv, env: { ...base, ...Object.fromEntries(own) }, interruptMode: spec.interrupt_mode };
  const { name, display_name: label = name, folder } = spec;
  const language = normalLanguage(spec.language);
  return [
    {
      choice: { id: `kernelspec:${name}`, label, language, origin: 'kernelspec', detail: folder },
      kernelspec: { display_name: label, language: spec.language, name },
      startsClean: startsClean(root, launch) && !livesIn(root, folder),
      connectIn: (directory) => connectLocal(launch, directory),
    },
  ];
}
