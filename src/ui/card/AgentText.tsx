import { createContext, type ReactNode, use } from 'react';
import { Markdown } from '../markdown/index.ts';

/** How the host follows an agent's link to a cell or a file. */
export const FollowLink = createContext<((href: string) => void) | undefined>(undefined);

/** A reply or a plan. */
export function AgentText({ source }: { readonly source: string }): ReactNode {
  return <Markdown source={source} byAgent onLink={use(FollowLink)} />;
}
