import type { Chart } from '../core/notebook/charts.ts';
import { figurePage, librariesFor } from '../ui/outputs/figure-page/index.ts';
import { takePicture } from '../ui/outputs/picture.ts';

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:";

/** JupyterLab may have no renderer for it, and draws only the cells in view. The frame has no origin and loads nothing. */
export function drawChart(chart: Chart, withinMs?: number): Promise<string | null> {
  return takePicture((iframe, answer) => {
    const hear = ({ source, data }: MessageEvent): void => {
      if (source !== iframe.contentWindow) return;
      if (data !== 'ready') answer(data);
      else librariesFor(chart.kind).then((scripts) => iframe.contentWindow?.postMessage(scripts, '*'), answer);
    };
    addEventListener('message', hear);
    iframe.setAttribute('sandbox', 'allow-scripts');
    iframe.srcdoc = figurePage(
      { ...chart, asPicture: true },
      `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    );
    return () => removeEventListener('message', hear);
  }, withinMs);
}
