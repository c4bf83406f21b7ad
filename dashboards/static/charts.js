// Draws each chart of a page, in the page's own colours. Vega's interpreter and our own style sheet stand in for the
// compiled code and the inline styles that the content security policy forbids.
const AXIS_PX = 60;
const FINGER_PX = 24;
const charts = [...document.querySelectorAll(".chart")];
const drawn = new Map();

function embedding() {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(name).trim();
  const text = { labelColor: colour("--muted"), titleColor: colour("--muted"), titleFontWeight: "normal" };
  const line = colour("--line");
  const config = {
    background: "transparent",
    font: style.fontFamily,
    view: { stroke: null },
    text: { color: colour("--text") },
    axis: { ...text, labelFontSize: 11, titleFontSize: 12, gridColor: colour("--soft"), domainColor: line, tickColor: line },
    legend: { ...text, symbolStrokeColor: colour("--muted") },
  };
  return { config, ast: true, actions: false, renderer: "svg", defaultStyle: false, tooltip: { disableDefaultStyle: true } };
}

// A chart of results comes with its labels placed for several sizes of plot. This takes the largest that fits.
function fitted(chart, spec) {
  const sizes = spec.usermeta?.sizes;
  if (!sizes) return { ...spec, width: "container", height: "container", autosize: { type: "fit", contains: "padding" } };
  const small = !chart.matches(".large, .main");
  const layout = Math.max(0, (small ? sizes.slice(0, -1) : sizes).findLastIndex(([width]) => width <= chart.clientWidth - AXIS_PX));
  // A small chart's caption names its figure.
  if (small) spec.encoding.y.title = null;
  const { sample } = spec.usermeta;
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: sample.font });
  const shrink = Math.min(1, sample.width / ruler.measureText(sample.text).width);
  for (const { mark } of spec.layer) if (mark.font) mark.fontSize *= shrink;
  const params = spec.params.map((param) => (param.name === "layout" ? { ...param, value: layout } : param));
  return { ...spec, params, width: chart.clientWidth, height: sizes[layout][1], autosize: { type: "fit-x", contains: "padding" } };
}

function draw(chart) {
  const before = drawn.get(chart)?.done;
  const done = Promise.allSettled([before]).then(([old]) => {
    old.value?.finalize();
    return window.vegaEmbed(chart, fitted(chart, JSON.parse(chart.dataset.spec)), embedding());
  });
  drawn.set(chart, { width: chart.clientWidth, done });
}

// A finger cannot hover, so a tap shows the figures of the nearest point below its chart, with a link to its page.
function showTapped(chart, { clientX, clientY, target }) {
  const distance = (mark) => {
    const box = mark.getBoundingClientRect();
    return Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY);
  };
  const points = [...chart.querySelectorAll(".mark-symbol path")].filter((mark) => mark.__data__?.tooltip && distance(mark) < FINGER_PX);
  const mark = points.sort((one, other) => distance(one) - distance(other))[0] ?? target;
  document.querySelector(".tapped")?.remove();
  document.querySelector(".touched")?.classList.remove("touched");
  const { tooltip, href } = mark.__data__ ?? {};
  if (!tooltip) return;
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const panel = element("div", { className: "tapped", role: "status" });
  const list = panel.appendChild(element("dl"));
  for (const [title, value] of typeof tooltip === "object" ? Object.entries(tooltip) : [["", tooltip]]) {
    list.append(element("dt", { textContent: title }), element("dd", { textContent: value }));
  }
  if (href) panel.append(element("a", { href, textContent: "Open its page" }));
  mark.classList.add("touched");
  chart.after(panel);
  panel.scrollIntoView({ block: "nearest" });
}

for (const chart of charts) {
  let touch;
  chart.addEventListener("pointerdown", (event) => (touch = event.pointerType === "mouse" ? null : event), true);
  chart.addEventListener("click", (event) => touch && (event.stopPropagation(), event.preventDefault(), showTapped(chart, touch)), true);
  draw(chart);
}
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => charts.forEach(draw));
let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => charts.filter((chart) => chart.clientWidth !== drawn.get(chart).width).forEach(draw), 150);
});
