import type { JsonObject } from '../../core/json.ts';
import type { Image, ToolResult } from '../../core/tools/tool.ts';

/** Models gain nothing from a longer edge, and refuse much longer ones. */
const LONGEST_EDGE = 1568;
const MOST_BYTES = 1_000_000;

type Content = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

export type McpResult = { content: Content[]; structuredContent: JsonObject; isError?: true };

export async function toMcpResult({ payload, images, isError }: ToolResult): Promise<McpResult> {
  const content: Content[] = [
    { type: 'text', text: JSON.stringify(payload) },
    ...(await Promise.all(images.map(scale))),
  ];
  return { content, structuredContent: payload, ...(isError && { isError }) };
}

async function scale({ mimeType, data }: Image): Promise<Content> {
  const { default: sharp } = await import('sharp');
  try {
    const picture = sharp(Buffer.from(data, mimeType === 'image/svg+xml' ? 'utf8' : 'base64'))
      .resize(LONGEST_EDGE, LONGEST_EDGE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' });
    const png = await picture.clone().png().toBuffer();
    if (png.length <= MOST_BYTES) return { type: 'image', mimeType: 'image/png', data: png.toString('base64') };
    return { type: 'image', mimeType: 'image/jpeg', data: (await picture.jpeg().toBuffer()).toString('base64') };
  } catch {
    // A model refuses the whole conversation over one broken image.
    return { type: 'text', text: `An ${mimeType} output is left out, because it can't be read as an image.` };
  }
}
