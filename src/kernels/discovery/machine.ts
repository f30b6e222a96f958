import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { messageOf, SaysoError } from '../../core/errors.ts';
import { findOnPath, isProgram } from '../../system/programs.ts';
import type { KernelCandidate, KernelSource } from '../candidate.ts';
import { embeddedCandidate } from '../embedded/transport.ts';
import { prefixOf } from '../local/environment.ts';
import { ipykernelAt } from '../local/transport.ts';
import { kernelspecCandidate, pythonCandidate } from './candidates.ts';
import { livesIn, projectOf } from './files.ts';
import { installerFor, spellCommands } from './installers.ts';
import { findKernelspecs, kernelspecsIn } from './kernelspecs.ts';
import { isEnvironment, managedPrefixes, nearPrefixes } from './places.ts';
import {
  canTakeIpykernel,
  hasIpykernel,
  type Python,
  pathPythons,
  probePython,
  pythonIn,
  pythonsIn,
  readPython,
} from './pythons.ts';

/** How long the answers of the Pythons on PATH are trusted. */
const PROBES_KEPT_MS = 60_000;

/** The Python that the person named: a program, an environment's folder or a command. */
async function namedPython(root: string, name: string): Promise<Python> {
  const refuse = (problem: string) => new SaysoError('KERNEL_UNAVAILABLE', problem);
  const given = resolve(name);
  const onPath = name === basename(name) ? findOnPath(name)[0] : undefined;
  const path = onPath ?? (isProgram(given) ? given : pythonIn(given));
  if (!path) throw refuse(existsSync(given) ? `${name} is not a Python.` : `There is no Python at ${name}.`);

  const read = readPython(path);
  const inEnvironment = isEnvironment(prefixOf(path));
  if (inEnvironment && hasIpykernel(read)) return read;
  // A program in the served folder first runs when a cell does. Until then its files have to speak for it.
  const python = livesIn(root, path)
    ? { ...read, hasItElsewhere: !inEnvironment }
    : await probePython(root, path).catch((error) =>
        Promise.reject(refuse(`${name} did not run as Python 3. ${messageOf(error)}`)),
      );
  if (hasIpykernel(python)) return { ...python, path: /shims/.test(path) ? python.path : path };
  const command = spellCommands(installerFor(root, python, ['ipykernel']));
  throw refuse(`${name} has no ipykernel. Install it with "${command}", or use --python embedded.`);
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const keys = items.map(keyOf);
  return items.filter((item, index) => keys.indexOf(keyOf(item)) === index);
}

/** The kernels of this machine. `python` is the one that the person named for Python notebooks. */
export async function openMachine(served: string, python?: string): Promise<KernelSource> {
  // Notebooks often lie in a subfolder. The project's environment is then theirs, and no more trusted than they are.
  const root = projectOf(served);
  let named: KernelCandidate | undefined;
  if (python)
    named = python === 'embedded' ? embeddedCandidate : pythonCandidate(root, await namedPython(root, python));
  let probes: { readonly at: number; readonly pythons: Promise<Python[]> } | undefined;

  const distinct = (pythons: readonly Python[]): Python[] =>
    firstOfEach(pythons, ({ path, version }) => `${prefixOf(path)} ${version}`).filter(
      (each) => hasIpykernel(each) || canTakeIpykernel(each),
    );
  const toCandidate = (each: Python): KernelCandidate => pythonCandidate(root, each);

  return {
    named,
    nearPythons: (directory) => (named ? [named] : distinct(pythonsIn(nearPrefixes(root, directory))).map(toCandidate)),
    async list(directory) {
      if (!probes || Date.now() - probes.at > PROBES_KEPT_MS) probes = { at: Date.now(), pythons: pathPythons(root) };
      const [near, managed] = [nearPrefixes(root, directory), managedPrefixes()];
      const usual = distinct([...pythonsIn(near), ...(await probes.pythons)]);
      const others = distinct([...usual, ...pythonsIn(managed)]).slice(usual.length);
      const specs = [
        ...findKernelspecs([...near, ...usual.map(({ path }) => prefixOf(path))]),
        // Such as R's. An environment's own ipykernel is listed as that environment.
        ...kernelspecsIn(managed).filter(({ argv }) => ipykernelAt(argv) < 0),
      ];
      const all = [
        ...(named ? [named] : []),
        ...usual.map(toCandidate),
        ...specs.flatMap((spec) => kernelspecCandidate(root, spec, usual)),
        ...others.map(toCandidate),
        embeddedCandidate,
      ];
      return firstOfEach(all, ({ choice }) => choice.id);
    },
  };
}
