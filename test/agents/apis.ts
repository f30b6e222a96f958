// OpenAI's and Google's APIs for `startModel`, as far as Codex and Gemini CLI use them.

const blocksOf = (reply) => [reply].flat().map((block) => (typeof block === 'string' ? { text: block } : block));

function sendEvents(response, events) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
}

/** The tools that Codex offers, with those inside a namespace. */
export function openAiTools({ tools = [], input }) {
  const all = [...tools, ...input.flatMap((item) => item.tools ?? [])];
  return all.flatMap((tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? tool);
}

/** Codex lists a server's tools only once the model has searched for them, but takes a call without that. */
function callOf(request, { tool, input }) {
  const namespace = tool.startsWith('jupyter_') ? 'mcp__sayso' : undefined;
  if (!openAiTools(request).some(({ name }) => name === 'exec'))
    return { type: 'function_call', name: tool, namespace, arguments: JSON.stringify(input) };
  const script = `// @exec: {"yield_time_ms": 120000}
    const { content = [] } = await tools.${namespace ? `${namespace}__` : ''}${tool}(${JSON.stringify(input)});
    for (const block of content) block.type === 'image' ? image(block) : text(block.text);`;
  return { type: 'custom_tool_call', name: 'exec', input: script };
}

export const OPENAI = {
  path: /\/responses$/,
  // A request for a title has tools too, so a test sees it.
  isConversation: () => true,
  send(response, request, reply) {
    const output = blocksOf(reply).map(({ text, ...call }) => {
      const id = crypto.randomUUID();
      if (call.tool) return { call_id: id, ...callOf(request, call) };
      return { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] };
    });
    const id = crypto.randomUUID();
    sendEvents(response, [
      { type: 'response.created', response: { id } },
      ...output.flatMap((item) => [
        { type: 'response.output_item.added', item: item.content ? { ...item, content: [] } : item },
        ...(item.content
          ? [{ type: 'response.output_text.delta', item_id: item.id, delta: item.content[0].text }]
          : []),
        { type: 'response.output_item.done', item },
      ]),
      { type: 'response.completed', response: { id } },
    ]);
  },
  resultsIn: ({ input }) =>
    input
      .filter(({ type }) => type?.endsWith('_call_output'))
      .map(({ output }) => (typeof output === 'string' ? [{ text: output }] : output))
      .map((parts) => ({
        text: parts.flatMap(({ text }) => text ?? []).join('\n'),
        images: parts.filter(({ type }) => type === 'input_image'),
      })),
};

const googleTools = ({ tools = [] }) => tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations);

export const GOOGLE = {
  path: /:streamGenerateContent/,
  isConversation: (request) => googleTools(request).length > 0,
  send(response, request, reply) {
    const parts = blocksOf(reply).map(({ text, tool, input }) => {
      const name = googleTools(request).find(({ name }) => name.endsWith(tool))?.name ?? tool;
      return tool ? { functionCall: { name, args: input } } : { text };
    });
    sendEvents(response, [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }]);
  },
  resultsIn: ({ contents }) =>
    contents.flatMap(({ parts }) =>
      parts
        .flatMap(({ functionResponse }) => functionResponse ?? [])
        .map(({ response, parts: own = [] }) => ({
          text: response.output ?? response.error,
          images: [...own, ...parts].filter(({ inlineData }) => inlineData),
        })),
    ),
};
