import type { Subject } from './card.ts';

/** A standing rule about the machine, for one session or for a folder. */
export type Rule =
  | { readonly kind: 'command-prefix'; readonly words: readonly string[] }
  | { readonly kind: 'command-exact'; readonly command: string }
  | { readonly kind: 'site'; readonly origin: string }
  /** These by real path. */
  | { readonly kind: 'file'; readonly path: string }
  | { readonly kind: 'read'; readonly path: string }
  | { readonly kind: 'search'; readonly path: string; readonly of: 'text' | 'names' };

/** Names a rule in a step and in the list of a folder's rules. */
export function describeRule(rule: Rule): string {
  switch (rule.kind) {
    case 'command-prefix':
      return `commands that start with ${rule.words.join(' ')}`;
    case 'command-exact':
      return `the command ${rule.command}`;
    case 'site':
      return `pages from ${rule.origin}`;
    case 'file':
      return `changes to ${rule.path}`;
    case 'read':
      return `reading ${rule.path}`;
    case 'search':
      return `searching the ${rule.of} of all files in ${rule.path}`;
  }
}

/** Something that an agent wants to do with tools of its own, outside the notebook. */
export interface MachineRequest {
  readonly subject: Subject;
  /** What "Always this session" would store. */
  readonly offer: Rule | null;
  coveredBy(rules: readonly Rule[]): Rule | undefined;
}

/** The rules that hold in every session of this folder. */
export interface FolderRules {
  list(): readonly Rule[];
  add(rule: Rule): void;
}
