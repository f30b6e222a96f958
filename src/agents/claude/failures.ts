import type { SDKAssistantMessageError, TerminalReason } from '@anthropic-ai/claude-agent-sdk';
import { AgentFailure } from '../agent.ts';

const TOO_LONG: readonly TerminalReason[] = ['prompt_too_long', 'blocking_limit', 'rapid_refill_breaker'];

/** Says what went wrong with a request to the model. `detail` is the service's own text, which has the cause. */
export function failureOf(error: SDKAssistantMessageError, status: number | null, detail = ''): AgentFailure {
  const cause = detail.replace(/^API Error: (Request rejected \(\d+\) · |\d+ )?/, '');
  const failure = (text: string): AgentFailure => new AgentFailure(`${text} ${cause}`.trim());
  if (status === 403) return failure('Anthropic refused the request.');
  if (error === 'authentication_failed' || status === 401)
    return new AgentFailure('Anthropic did not accept the API key. Check it in Settings.', 'settings');
  if (error === 'rate_limit' || status === 429) return failure('The API key has reached its rate limit.');
  if (error === 'overloaded' || status === 529) return new AgentFailure('Claude is overloaded.');
  if (error === 'model_not_found') return new AgentFailure('This model is not available. Pick another.');
  if (status === null && (error === 'unknown' || error === 'server_error'))
    return failure('The connection to Claude was lost.');
  return failure('Claude could not answer.');
}

/** Undefined where the turn ended for another reason. */
export function tooLong(reason: TerminalReason | undefined): AgentFailure | undefined {
  if (!reason || !TOO_LONG.includes(reason)) return undefined;
  return new AgentFailure(
    'This chat is too long for Claude. Here it will recall only the last messages.',
    'new-session',
  );
}
