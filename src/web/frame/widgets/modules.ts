import * as base from '@jupyter-widgets/base';
import * as controls from '@jupyter-widgets/controls';
import { ask } from '../page.ts';
import { links } from './links.ts';
import * as output from './output.tsx';

type Module = Record<string, unknown>;

const BUILT_IN: Record<string, Module> = {
  '@jupyter-widgets/base': base,
  '@jupyter-widgets/controls': { ...controls, ...links },
  '@jupyter-widgets/output': output,
};

const loading = new Map<string, Promise<Module>>();

/** A third party's widgets come from its Python package, as for the classic notebook, or else from npm's CDN. */
export async function loadModule(name: string, version: string): Promise<Module> {
  const module = BUILT_IN[name] ?? loading.get(name) ?? fetchModule(name, version);
  if (module instanceof Promise) loading.set(name, module);
  return module;
}

async function fetchModule(name: string, version: string): Promise<Module> {
  const address = `https://cdn.jsdelivr.net/npm/${name}@${version}/dist/index.js`;
  const fromWeb = () => fetch(address).then((response) => (response.ok ? response.text() : null), console.error);
  const script = (await ask({ kind: 'library', library: { kind: 'widget', name } })) ?? (await fromWeb());
  if (!script) {
    throw new Error(
      `This widget needs the JavaScript of ${name}, which is not among the kernel’s nbextensions and could not be loaded from cdn.jsdelivr.net.`,
    );
  }
  return runAmd(script, address);
}

/** Widget libraries are single AMD modules, which depend on the built-in ones or on each other. */
async function runAmd(script: string, uri: string): Promise<Module> {
  let definition: unknown[] = [];
  const define = Object.assign(
    (...parts: unknown[]) => {
      definition = parts;
    },
    { amd: {} },
  );
  new Function('define', script)(define);
  const names: string[] = definition.find(Array.isArray) ?? [];
  const factory = definition.at(-1);
  if (typeof factory !== 'function') throw new Error(`${uri} is not a widget library that Sayso can load.`);
  const exports = {};
  const own: Record<string, unknown> = { exports, module: { uri, exports }, require: (name: string) => BUILT_IN[name] };
  return factory(...(await Promise.all(names.map((name) => own[name] ?? loadModule(name, '*'))))) ?? exports;
}
