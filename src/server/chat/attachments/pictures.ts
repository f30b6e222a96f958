import { messageOf } from '../../../core/errors.ts';
import type { Box } from '../../../core/session/message.ts';
import type { Content } from '../../../core/tools/mcp-shapes.ts';
import { pictureForModel } from '../../mcp/result.ts';
import { attached, invalid } from './content.ts';

/** No plotting library has it among its first colours. */
const BOX_COLOUR = { name: 'magenta', value: '#ff00ff' };

export function readPicture(name: string, bytes: Buffer): Promise<Content> {
  return pictureForModel(bytes).catch((error: unknown) => {
    throw invalid(`${name} can’t be read as an image: ${messageOf(error).split('\n')[0]}`);
  });
}

/** Draws the box on the picture, and says where it is. */
export async function withBox(content: readonly Content[], box: Box | undefined): Promise<readonly Content[]> {
  const image = content.find((part) => part.type === 'image');
  if (!box || !image) return content;
  const { default: sharp } = await import('sharp');
  const bytes = Buffer.from(image.data, 'base64');
  const { width, height } = await sharp(bytes).metadata();
  const place = `x="${box.left * width}" y="${box.top * height}" width="${box.width * width}" height="${box.height * height}"`;
  const stroke = `stroke="${BOX_COLOUR.value}" stroke-width="${Math.max(2, Math.round(width / 300))}"`;
  const outline = `<svg width="${width}" height="${height}"><rect ${place} ${stroke} fill="none"/></svg>`;
  const span = (from: number, length: number): string =>
    `${Math.round(from * 100)}% to ${Math.round(Math.min(1, from + length) * 100)}%`;
  const where = `${span(box.left, box.width)} from the left, and ${span(box.top, box.height)} from the top`;
  return [
    ...content.filter((part) => part !== image),
    await pictureForModel(bytes, Buffer.from(outline)),
    attached(`The person drew the ${BOX_COLOUR.name} box on that picture, to point at what is inside: ${where}.`),
  ];
}
