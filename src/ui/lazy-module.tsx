import type { ComponentType, ReactNode } from 'react';
import { useSyncExternalStore } from 'react';
import { Signal } from '../core/signal.ts';

export interface LazyModule<Module> {
  load(): Promise<void>;
  /** The module if it is there. Otherwise it is sent for, and again next time if that fails. */
  request(): Module | undefined;
  /** A hook: the module, once it has come. It doesn't send for it. */
  useLoaded(): Module | undefined;
}

const missing = new Set<() => Promise<void>>();

/** Code that the first view can do without. */
export function lazyModule<Module>(importModule: () => Promise<Module>): LazyModule<Module> {
  const arrived = new Signal();
  const subscribe = (listener: () => void): (() => void) => arrived.on(listener);
  let module: Module | undefined;
  const load = async (): Promise<void> => {
    module = await importModule();
    missing.delete(load);
    arrived.emit();
  };
  missing.add(load);
  return {
    load,
    request() {
      if (!module) load().catch(console.error);
      return module;
    },
    useLoaded: () => useSyncExternalStore(subscribe, () => module),
  };
}

/**
 * Fetches all such code, so that it is there when it is wanted, also if the server has gone by then. One module at a
 * time, which leaves room for keystrokes in between. What fails is tried again by the next call.
 */
export async function loadAhead(): Promise<void> {
  for (const load of missing) await load().catch(console.error);
}

/** A component as a lazy module. React's own `lazy` would hold it back for 300 ms, so as not to flash its stand-in. */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  standIn?: (props: Props) => ReactNode,
): ComponentType<Props> {
  const component = lazyModule(load);
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, this is called once, by a module
  return function OnDemand(props: Props): ReactNode {
    const Loaded = component.useLoaded() ?? component.request();
    return Loaded ? <Loaded {...props} /> : <div aria-busy="true">{standIn?.(props)}</div>;
  };
}
