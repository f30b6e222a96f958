import { messageOf } from '../../core/errors.ts';
import type { Chart } from '../../core/notebook/charts.ts';
import type { Drawing } from '../../protocol/frame.ts';
import { drawHtml, drawPage, drawScript } from './html.ts';
import { drawPlotly, pictureOfPlotly } from './plotly.ts';
import { themeChanged } from './theme.ts';
import { drawVega, pictureOfVega } from './vega.ts';

/** The figures, which are drawn again in the other theme. */
const themed = new Map<HTMLElement, Drawing>();

themeChanged.on(() => {
  for (const [element, drawing] of themed) {
    if (element.isConnected) void draw(element, drawing);
  }
});

/** Says whether it worked. If not, the reason is shown in its place. */
export async function draw(element: HTMLElement, drawing: Drawing): Promise<boolean> {
  for (const each of themed.keys()) if (!each.isConnected) themed.delete(each);
  if (drawing.kind === 'plotly' || drawing.kind === 'vega') themed.set(element, drawing);
  element.querySelector(':scope > .failure')?.remove();
  try {
    await drawByKind(element, drawing);
    return true;
  } catch (error) {
    showFailure(element, messageOf(error));
    return false;
  }
}

/** The address of a PNG, or null. */
export async function pictureOf(element: HTMLElement, chart: Chart): Promise<string | null> {
  try {
    if (chart.kind === 'plotly') return await pictureOfPlotly(JSON.parse(chart.source));
    await drawByKind(element, chart);
    return await pictureOfVega(element);
  } catch (error) {
    console.warn('A chart could not be drawn for an agent.', error);
    return null;
  }
}

export function showFailure(element: HTMLElement, reason: string): void {
  element.append(Object.assign(document.createElement('p'), { className: 'failure', textContent: reason }));
}

async function drawByKind(element: HTMLElement, drawing: Drawing): Promise<void> {
  const { source } = drawing;
  switch (drawing.kind) {
    case 'plotly':
      return drawPlotly(element, JSON.parse(source));
    case 'vega':
      return drawVega(element, JSON.parse(source), JSON.parse(drawing.options));
    case 'html':
      return drawHtml(element, source);
    case 'javascript':
      return drawScript(element, source);
    case 'page':
      return drawPage(element, source, drawing.height);
    case 'large-html':
      return (await import('./large-html.tsx')).drawLargeHtml(element, source);
    case 'pdf':
      return (await import('./pdf.ts')).drawPdf(element, source, drawing.height);
    case 'widget':
      return (await import('./widgets/manager.ts')).drawWidget(element, source);
  }
}
