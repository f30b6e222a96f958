import type { ComponentType, ReactNode } from 'react';
import { lazyModule } from './lazy-module.ts';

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
