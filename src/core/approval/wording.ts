import type { Card } from './card.ts';
import { describeGrants, isNotebookNeed, type Proposal } from './decide.ts';
import type { Mode } from './modes.ts';
import type { Settled } from './queue.ts';
import { describeRule } from './rule.ts';

/** What "Always this session" would do on this proposal's card. */
export function wordAlways({ needs, machine }: Proposal, mode: Mode): Card['always'] {
  if (machine) {
    const { offer } = machine;
    return offer && { covers: `Stops asking about ${describeRule(offer)}.`, inFolder: offer.kind !== 'file' };
  }
  const grants = needs.filter(isNotebookNeed);
  if (grants.length === 0) return null;
  const covers =
    mode === 'ask'
      ? 'Switches this session to Auto, where changes and runs no longer ask.'
      : `Stops asking before ${describeGrants(grants)} in this session.`;
  return { covers, inFolder: false };
}

/** For the person, whose answer came after the request had been settled. */
export function wordLateAnswer(settled: Settled | undefined): string {
  if (!settled) return 'That request was no longer waiting, so your answer changed nothing.';
  const { card, settlement } = settled;
  const outcome = { withdrawn: 'withdrawn', deny: 'denied', allow: 'allowed', start: 'started', joined: 'allowed' };
  return `“${card.question}” had been ${outcome[settlement.kind]} already, so your answer changed nothing.`;
}
