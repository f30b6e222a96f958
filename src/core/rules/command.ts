import type { MachineRequest, Rule } from '../approval/rule.ts';
import { safePrefixOf } from './safe-prefixes.ts';
import { type ShellParser, type SimpleCommand, simpleCommands } from './shell.ts';

export function commandRequest(parser: ShellParser, command: string, description?: string): MachineRequest {
  const parts = simpleCommands(command, parser) ?? [];

  // An exact rule never covers a part of a line: `python` alone was allowed, not `ls | python`.
  const isSameCommand = (rule: Rule): boolean =>
    rule.kind === 'command-exact' &&
    (rule.command === command || (parts.length === 1 && isSame(parts, simpleCommands(rule.command, parser))));

  return {
    subject: { kind: 'command', command, description },
    offer: offerFor(command, parts),
    coveredBy(rules) {
      const byPart = parts.map((part) => rules.find((rule) => isPrefixOf(part, rule)));
      return rules.find(isSameCommand) ?? (byPart.includes(undefined) ? undefined : byPart[0]);
    },
  };
}

/** A rule that covers at least the line that it was offered for. */
function offerFor(command: string, parts: readonly SimpleCommand[]): Rule {
  const words = parts[0] && safePrefixOf(parts[0]);
  const prefix: Rule | undefined = words && { kind: 'command-prefix', words };
  return prefix && parts.every((part) => isPrefixOf(part, prefix)) ? prefix : { kind: 'command-exact', command };
}

function isPrefixOf(command: SimpleCommand, rule: Rule): boolean {
  return (
    rule.kind === 'command-prefix' &&
    rule.words.every((text, index) => command[index]?.text === text && !command[index].expands)
  );
}

function isSame(a: readonly SimpleCommand[], b: readonly SimpleCommand[] | null): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
