import type { Image, Reply } from '../tools/tool.ts';
import type { OpenPages } from './open-pages.ts';

/** Has a page draw the reply's charts. One that isn't drawn is left to its description, which the payload has. */
export async function withPictures(
  { payload, plots = [] }: Reply,
  pages: OpenPages,
): Promise<{ payload: Reply['payload']; images: Image[] }> {
  const drawn = await Promise.all(
    plots.map(async ({ cellId, picture }) => {
      if ('data' in picture) return { cellId, image: picture };
      const data = await pages.drawChart(picture);
      return data === null ? [] : { cellId, image: { mimeType: 'image/png', data } };
    }),
  );
  const shown = drawn.flat();
  const imagesOf = shown.flatMap(({ cellId }) => cellId ?? []);
  return {
    payload: imagesOf.length > 0 ? { ...payload, imageCellIds: imagesOf } : payload,
    images: shown.map(({ image }) => image),
  };
}
