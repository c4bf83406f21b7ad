// Draws each chart of a page, in the page's own colours.
function draw() {
  const colour = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
  const text = { labelColor: colour("--muted"), titleColor: colour("--muted"), titleFontWeight: "normal" };
  const line = colour("--line");
  const config = {
    background: "transparent",
    font: "system-ui, sans-serif",
    view: { stroke: null },
    axis: { ...text, labelFontSize: 11, gridColor: line, domainColor: line, tickColor: line },
    legend: { ...text, symbolStrokeColor: colour("--muted") },
  };
  for (const chart of document.querySelectorAll(".chart")) {
    window.vegaEmbed(chart, JSON.parse(chart.dataset.spec), { config, actions: false, renderer: "svg" });
  }
}

draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
