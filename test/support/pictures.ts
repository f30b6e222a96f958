import sharp from 'sharp';
import { expect } from 'vitest';

/** For the image content of a chart that has one large red bar. */
export async function expectRedOnWhite({ data }) {
  const pixels = await sharp(Buffer.from(data, 'base64')).removeAlpha().raw().toBuffer();
  const colours = pixels.toString('hex').match(/.{6}/g);
  expect(colours[0]).toBe('ffffff');
  expect(colours.filter((colour) => colour === 'ff0000').length / colours.length).toBeGreaterThan(0.1);
}
