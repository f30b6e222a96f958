import { CHART_MS } from '../../core/notebook/charts.ts';
import type { Unsubscribe } from '../../core/signal.ts';

/** A frame that is out of the layout has no width for a chart to fill. */
const UNSEEN = 'position:fixed;top:0;left:0;width:800px;height:600px;border:0;visibility:hidden';
const PNG = 'data:image/png;base64,';
const LONGEST = 8_000_000;

/**
 * Has a chart drawn in a frame that no one sees, and gives its PNG in base64: null if that fails or takes too long.
 * `load` loads the frame, and passes on whatever that answers.
 */
export function takePicture(
  load: (iframe: HTMLIFrameElement, answer: (address: unknown) => void) => Unsubscribe,
  withinMs = CHART_MS,
): Promise<string | null> {
  return new Promise((resolve) => {
    const iframe = Object.assign(document.createElement('iframe'), { inert: true });
    iframe.style.cssText = UNSEEN;
    const answer = (address: unknown): void => {
      clearTimeout(timer);
      stop();
      iframe.remove();
      const isPicture = typeof address === 'string' && address.startsWith(PNG) && address.length <= LONGEST;
      resolve(isPicture ? address.slice(PNG.length) : null);
    };
    const timer = setTimeout(answer, withinMs);
    const stop = load(iframe, answer);
    document.body.append(iframe);
  });
}
