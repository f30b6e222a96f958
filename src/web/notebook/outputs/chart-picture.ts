import type { Events } from '../../../protocol/events.ts';
import { takePicture } from '../../../ui/outputs/picture.ts';
import { useConnection } from '../../connection.ts';
import { imageResolver } from '../actions/links.ts';
import { reply } from './answers.ts';
import { linkFrame } from './frame-link.ts';

/** For an agent, or a report. The frame is sealed, so a look at a chart makes the page fetch nothing from elsewhere. */
export function drawChart(
  { path, chart, live }: Omit<Events['draw-chart'], 'round'>,
  withinMs?: number,
): Promise<string | null> {
  const resolveImage = imageResolver(path, useConnection.getState().welcome?.filesUrl);
  return takePicture(
    (iframe, done) =>
      linkFrame(iframe, true, {
        ready(post) {
          post({ type: 'theme', theme: 'light' });
          post({ type: 'picture', chart });
        },
        received(message, post) {
          if (message.type === 'picture') done(message.address);
          if (message.type === 'ask') reply({ path, drawing: chart, live, resolveImage }, message, post);
        },
      }),
    withinMs,
  );
}
