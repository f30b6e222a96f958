import { type Content, PLOT_BYTES, PLOT_EDGE, unreadablePlot } from '../core/tools/mcp-shapes.ts';
import type { Image as Plot } from '../core/tools/tool.ts';
import { imageAddress } from '../ui/outputs/values.ts';

/** An SVG that is loaded as an image runs no script and fetches nothing. */
export async function scalePlot({ mimeType, data }: Plot): Promise<Content> {
  const image = new Image();
  image.src = imageAddress(mimeType, data);
  try {
    await image.decode();
    const canvas = drawOnWhite(image);
    const encode = (type: string): Content & { data: string } => ({
      type: 'image',
      mimeType: type,
      data: canvas.toDataURL(type).replace(/^.*?,/, ''),
    });
    const png = encode('image/png');
    return (png.data.length * 3) / 4 <= PLOT_BYTES ? png : encode('image/jpeg');
  } catch (error) {
    console.warn(`Sayso can't draw a plot of the type ${mimeType}.`, error);
    return unreadablePlot(mimeType);
  }
}

function drawOnWhite(image: HTMLImageElement): HTMLCanvasElement {
  const scale = Math.min(1, PLOT_EDGE / Math.max(image.width, image.height));
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(image.width * scale));
  canvas.height = Math.max(1, Math.round(image.height * scale));
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}
