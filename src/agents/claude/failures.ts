import type { SDKAssistantMessageError } from '@anthropic-ai/claude-agent-sdk';
import { AgentFailure } from '../agent.ts';

/** Says what went wrong with a request to the model. `detail` is the service's own text. */
export function failureOf(error: SDKAssistantMessageError, status: number | null, detail = ''): AgentFailure {
  if (error === 'authentication_failed' || status === 401)
    return new AgentFailure('Anthropic did not accept the API key. Check it in Settings.', 'settings');
  if (error === 'rate_limit' || status === 429) return new AgentFailure('The API key has reached its rate limit.');
  if (error === 'overloaded' || status === 529) return new AgentFailure('Claude is overloaded.');
  if (error === 'model_not_found') return new AgentFailure('This model is not available. Pick another.');
  if (status === null && (error === 'unknown' || error === 'server_error'))
    return new AgentFailure(`The connection to Claude was lost. ${detail}`.trim());
  return new AgentFailure(`Claude could not answer. ${detail}`.trim());
}
