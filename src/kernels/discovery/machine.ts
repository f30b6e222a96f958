import { existsSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { SaysoError } from '../../core/errors.ts';
import type { Candidate, KernelSource } from '../candidate.ts';
import { embeddedCandidate } from '../embedded/transport.ts';
import { prefixOf } from '../local/environment.ts';
import { kernelspecCandidate, pythonCandidate } from './candidates.ts';
import { findOnPath, isProgram, livesIn, projectOf, textOf } from './files.ts';
import { findKernelspecs } from './kernelspecs.ts';
import {
  isEnvironment,
  managedPythons,
  nearPythons,
  type Python,
  pathPythons,
  probePython,
  pythonIn,
  readPython,
} from './pythons.ts';

/** How long the answers of the Pythons on PATH are trusted. After it, a newly installed ipykernel is seen. */
const PROBES_KEPT_MS = 10_000;

/** An environment that uv made has no pip. */
function howToInstall(python: string): string {
  const byUv = /^uv\s*=/m.test(textOf(join(prefixOf(python), 'pyvenv.cfg')));
  return `Install it with "${byUv ? `uv pip install --python ${python}` : `${python} -m pip install`} ipykernel"`;
}

/** The Python that the person named: a program, an environment's folder or a command. */
async function namedPython(root: string, name: string): Promise<Python> {
  const refuse = (problem: string) => new SaysoError('KERNEL_UNAVAILABLE', problem);
  const given = resolve(name);
  const onPath = name === basename(name) ? findOnPath(name)[0] : undefined;
  const path = onPath ?? (isProgram(given) ? given : pythonIn(given));
  if (!path) throw refuse(existsSync(given) ? `${name} is not a Python.` : `There is no Python at ${name}.`);

  const read = readPython(path);
  const inEnvironment = isEnvironment(prefixOf(path));
  if (read.hasIpykernel && inEnvironment) return read;
  // A program in the served folder first runs when a cell does. Until then its files have to speak for it.
  const python = livesIn(root, path) ? { ...read, hasIpykernel: !inEnvironment } : await probePython(root, path);
  if (!python) throw refuse(`${name} did not run as Python 3.`);
  if (python.hasIpykernel) return { ...python, path: /shims/.test(path) ? python.path : path };
  throw refuse(`${name} has no ipykernel. ${howToInstall(path)}, or use --python embedded.`);
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const keys = items.map(keyOf);
  return items.filter((item, index) => keys.indexOf(keyOf(item)) === index);
}

/** The kernels of this machine. `python` is the one that the person named for Python notebooks. */
export async function openMachine(served: string, python?: string): Promise<KernelSource> {
  // Notebooks often lie in a subfolder. The project's environment is then theirs, and no more trusted than they are.
  const root = projectOf(served);
  let named: Candidate | undefined;
  if (python)
    named = python === 'embedded' ? embeddedCandidate : pythonCandidate(root, await namedPython(root, python));
  let probes: { readonly at: number; readonly pythons: Promise<Python[]> } | undefined;

  const toCandidates = (pythons: readonly Python[]): Candidate[] =>
    firstOfEach(pythons, ({ path, version }) => `${prefixOf(path)} ${version}`)
      .filter(({ hasIpykernel }) => hasIpykernel)
      .map((each) => pythonCandidate(root, each));

  return {
    named,
    preferredPython: (directory) => named ?? toCandidates(nearPythons(root, directory))[0],
    whyNotEnvironment(directory) {
      const [nearest] = named ? [] : nearPythons(root, directory);
      if (!nearest || nearest.hasIpykernel) return undefined;
      return `The environment ${basename(prefixOf(nearest.path))} has no ipykernel. ${howToInstall(nearest.path)}, then pick it.`;
    },
    async list(directory) {
      if (!probes || Date.now() - probes.at > PROBES_KEPT_MS) probes = { at: Date.now(), pythons: pathPythons(root) };
      const near = nearPythons(root, directory);
      const usual = [...near, ...(await probes.pythons)];
      const specs = findKernelspecs(usual.map(({ path }) => prefixOf(path)));
      const all = [
        ...(named ? [named] : []),
        ...toCandidates(usual),
        ...specs.flatMap((spec) => kernelspecCandidate(root, spec, usual)),
        ...toCandidates(managedPythons()),
        embeddedCandidate,
      ];
      return firstOfEach(all, ({ choice }) => choice.id);
    },
  };
}
