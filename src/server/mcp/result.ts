import {
  type CallResult,
  type Content,
  PLOT_BYTES,
  PLOT_EDGE,
  toCallResult,
  unreadablePlot,
} from '../../core/tools/mcp-shapes.ts';
import type { Image, ToolResult } from '../../core/tools/tool.ts';
import { logFault } from '../../system/errors.ts';

export async function toMcpResult(result: ToolResult): Promise<CallResult> {
  return toCallResult(result, await Promise.all(result.images.map(toImageContent)));
}

export type ShapedResult = Omit<CallResult, 'structuredContent'> & Partial<CallResult>;

/** Given structured content, Codex shows its model nothing else, and so no plot. The text has the same payload. */
export function shapedFor(clientName: string | undefined, result: CallResult): ShapedResult {
  const { structuredContent: _, ...plain } = result;
  return result.content.length > 1 && /^codex\b/i.test(clientName ?? '') ? plain : result;
}

export async function toImageContent({ mimeType, data }: Image): Promise<Content> {
  const bytes = Buffer.from(data, mimeType === 'image/svg+xml' ? 'utf8' : 'base64');
  return pictureForModel(bytes).catch((error: unknown) => {
    logFault(`scale an ${mimeType} output for an agent`, error);
    return unreadablePlot(mimeType);
  });
}

/** Upright, scaled down to what a model takes, and without what a camera adds, such as the place. */
export async function pictureForModel(bytes: Buffer, overlay?: Buffer): Promise<Content> {
  const { default: sharp } = await import('sharp');
  const picture = sharp(bytes)
    .autoOrient()
    .resize(PLOT_EDGE, PLOT_EDGE, { fit: 'inside', withoutEnlargement: true })
    .flatten({ background: 'white' })
    .composite(overlay ? [{ input: overlay }] : []);
  const png = await picture.clone().png().toBuffer();
  if (png.length <= PLOT_BYTES) return { type: 'image', mimeType: 'image/png', data: png.toString('base64') };
  return { type: 'image', mimeType: 'image/jpeg', data: (await picture.jpeg().toBuffer()).toString('base64') };
}
