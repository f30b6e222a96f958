// Outputs that are nothing without their script.

export const PLOTLY = 'application/vnd.plotly.v1+json';

export function needsScript(html: string): boolean {
  // Colab's tables and scikit-learn's diagrams carry a script for a button, and read well without it.
  if (/class="(?:colab-df-container|sk-top-container)/.test(html)) return false;
  return /<(?:script|iframe)[\s>]/i.test(html);
}

/** Plotly's own HTML expects an earlier output to have loaded the library, which frames don't share. */
export function plotlyPage(figure: string): string {
  return `<div id="figure"></div>
<script src="https://cdn.plot.ly/plotly-3.1.0.min.js"></script>
<script>
  const { config, ...figure } = ${figure.replaceAll('<', '\\u003c')};
  const element = document.getElementById('figure');
  if (window.Plotly) Plotly.newPlot(element, { ...figure, config: { responsive: true, ...config } });
  else element.textContent = 'This figure needs Plotly from cdn.plot.ly, which could not be reached.';
</script>`;
}
