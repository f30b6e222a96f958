// How tools and their results look to an agent, over MCP and WebMCP alike.

import { z } from 'zod';
import type { JsonObject } from '../json.ts';
import type { Tool, ToolResult } from './tool.ts';

export type ToolListing = {
  name: string;
  title: string;
  description: string;
  inputSchema: { type: 'object' };
  annotations: { readOnlyHint: boolean };
};

export type Content = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export type CallResult = { content: Content[]; structuredContent: JsonObject; isError?: true };

export function listTool({ name, title, description, input, readOnly }: Tool): ToolListing {
  return { name, title, description, inputSchema: inputSchemaOf(input), annotations: { readOnlyHint: readOnly } };
}

/**
 * A model reads this at every turn, so it leaves out what says nothing: the default dialect, zod's largest integer,
 * and that no other field is taken, which holds for every input.
 */
export function inputSchemaOf(input: z.ZodType): ToolListing['inputSchema'] {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      delete jsonSchema.additionalProperties;
    },
  });
  return { ...schema, type: 'object' };
}

/** `plots` are the result's images, once the host has scaled them. */
export function toCallResult({ payload, isError }: Omit<ToolResult, 'images'>, plots: Content[] = []): CallResult {
  const content: Content[] = [{ type: 'text', text: JSON.stringify(payload) }, ...plots];
  return { content, structuredContent: payload, ...(isError && { isError }) };
}

/** Models gain nothing from a longer edge, and refuse much longer ones. */
export const PLOT_EDGE = 1568;
export const PLOT_BYTES = 1_000_000;

/** A model refuses the whole conversation over one broken image. */
export function unreadablePlot(mimeType: string): Content {
  return { type: 'text', text: `An ${mimeType} output is left out, because it can't be read as an image.` };
}
