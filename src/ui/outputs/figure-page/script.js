// Draws one figure, in a frame that has no origin and can load nothing.
{
  const element = document.getElementById('figure');
  const { kind, source, options, asPicture } = JSON.parse(document.getElementById('drawing').textContent);
  const draw = {
    async plotly(figure) {
      const height = Number(figure.layout?.height) || 450;
      if (asPicture)
        return Plotly.toImage(figure, { format: 'png', width: figure.layout?.width ?? innerWidth, height });
      element.style.height = `${height}px`;
      // No button that uploads the figure's data to a site.
      const config = { responsive: true, displaylogo: false, ...figure.config, showSendToCloud: false };
      await Plotly.newPlot(element, { ...figure, config });
    },
    async vega(spec) {
      const { mode, theme } = { ...JSON.parse(options), ...spec.usermeta?.embedOptions };
      // Vega would only log data that it can't load, and draw empty axes.
      const loader = vega.loader();
      let missing;
      loader.load = async (address) => {
        missing = new Error(`Its data is at ${address}, and not in this file.`);
        throw missing;
      };
      element.style.width = '100%';
      const { view } = await vegaEmbed(
        element,
        { ...spec, usermeta: {} },
        { mode, theme, loader, actions: false, ast: true, renderer: 'svg' },
      );
      if (missing) throw missing;
      if (asPicture) return view.toImageURL('png', 2);
    },
  };
  addEventListener('message', async (message) => {
    if (message.source !== parent) return;
    let picture = null;
    try {
      for (const library of message.data) new Function(library).call(window);
      picture = await draw[kind](JSON.parse(source));
    } catch (error) {
      element.textContent = `This figure could not be drawn. ${error.message}`;
    }
    parent.postMessage(asPicture ? picture : document.documentElement.offsetHeight, '*');
  });
  parent.postMessage('ready', '*');
}
