/** A standing rule about the machine, for one session or for a folder. */
export type Rule =
  | { readonly kind: 'command-prefix'; readonly words: readonly string[] }
  | { readonly kind: 'command-exact'; readonly command: string }
  | { readonly kind: 'site'; readonly origin: string }
  /** Both by real path. */
  | { readonly kind: 'file'; readonly path: string }
  | { readonly kind: 'read'; readonly path: string };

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
  }
}
