// A Plotly figure that is updated in place, under an overlay for what moves.
import { element, setText } from "./dom.js";
import { drawLegend } from "./legend.js";
import { Overlay } from "./overlay.js";

let Plotly;
const plotlyReady = new Promise((resolve, reject) => {
  const script = element("script", "", null, { src: new URL("plotly.js", import.meta.url) });
  // Streamlit's own charts replace window.Plotly, so this keeps its own reference.
  script.onload = () => resolve((Plotly = window.Plotly));
  script.onerror = reject;
  document.head.append(script);
});

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, typesetMath: false };
const GRID = "rgba(135, 140, 148, 0.22)";

function styled({ data, layout }, { width, height, colour, background, family, zoom }) {
  const font = { size: 16 * zoom, color: colour, family };
  const axis = (own) => ({
    fixedrange: true,
    automargin: true,
    gridcolor: GRID,
    zerolinecolor: GRID,
    zerolinewidth: 2,
    exponentformat: "power",
    minexponent: 4,
    nticks: 7,
    hoverformat: ".6~g",
    ...own,
    title: { ...own.title, font, standoff: 6 },
  });
  const enlarged = (style, size) => ({ ...style, [size]: style[size] * zoom });
  return {
    data: data.map((trace) => ({
      ...trace,
      ...(trace.line && { line: enlarged(trace.line, "width") }),
      ...(trace.marker?.size && { marker: enlarged(trace.marker, "size") }),
    })),
    layout: {
      ...layout,
      width,
      height,
      font,
      margin: { l: 68 * zoom, r: 10, t: 6, b: 52 * zoom },
      paper_bgcolor: background,
      plot_bgcolor: background,
      dragmode: false,
      hovermode: "closest",
      hoverlabel: { font: { size: font.size }, namelength: -1 },
      showlegend: false,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    },
    config: CONFIG,
  };
}

export class ChartView {
  constructor(outbox) {
    this.root = element("figure", "chart");
    const heading = element("figcaption", "", this.root);
    this.title = element("span", "", heading);
    this.save = element("button", "", heading);
    Object.assign(this.save, { textContent: "PNG", onclick: () => this.saveImage() });
    this.legend = element("div", "legend", this.root);
    this.frame = element("div", "frame", this.root);
    this.plot = element("div", "figure", this.frame, { role: "img" });
    this.overlay = new Overlay(this.frame, outbox);
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.frame);
  }

  update(chart) {
    this.chart = chart;
    setText(this.title, chart.title);
    this.save.ariaLabel = `Save as PNG: ${chart.title}`;
    this.plot.ariaLabel = chart.summary;
    drawLegend(this.legend, chart.figure.data);
    this.overlay.update(chart);
    // Later, so that the page is laid out once for all its charts.
    plotlyReady.then(() => this.draw());
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (!Plotly || !this.chart || !width || !height) return;
    const style = getComputedStyle(this.frame);
    const look = (this.look = {
      width,
      height,
      colour: style.color,
      background: style.getPropertyValue("--st-background-color"),
      family: style.fontFamily,
      zoom: this.chart.projector ? parseFloat(style.fontSize) / 18 : 1,
    });
    const place = () => this.plot._fullLayout && this.overlay.place(this.plot._fullLayout._size, look.zoom);
    const { data, layout } = this.chart.figure;
    const figure = { data: data.filter((trace) => trace.meta !== "legend"), layout };
    const drawn = JSON.stringify([figure, look]);
    if (drawn === this.drawn) return place();
    this.drawn = drawn;
    // Plotly writes into what it is given, which would spoil the comparison above.
    Plotly.react(this.plot, styled(structuredClone(figure), look)).then(place);
  }

  showFrame(frame) {
    this.overlay.showFrame(frame);
  }

  // The same figure with Plotly's own legend, drawn out of sight, and the overlay on top.
  async saveImage() {
    const [width, height, scale] = [900, 560, 2];
    // An image cannot use the page's web font, so the text is measured in the one that it will use.
    const look = { ...this.look, width, height, zoom: 1, family: "Arial, sans-serif" };
    const figure = styled(structuredClone(this.chart.figure), look);
    const legend = { orientation: "h", x: 0, y: 0.02, yref: "container", yanchor: "bottom" };
    const title = { text: this.title.innerHTML, x: 0.02 };
    Object.assign(figure.layout, { showlegend: true, legend, title });
    figure.layout.margin.t = 48;
    const scratch = element("div", "", document.body, { style: "position:fixed;left:-200vw" });
    await Plotly.newPlot(scratch, figure);
    const image = new Image();
    image.src = await Plotly.toImage(scratch, { format: "png", width, height, scale });
    await image.decode();
    const canvas = element("canvas", "", null, { width: width * scale, height: height * scale });
    const pen = canvas.getContext("2d");
    pen.drawImage(image, 0, 0);
    pen.scale(scale, scale);
    this.overlay.paint(pen, scratch._fullLayout._size);
    Plotly.purge(scratch);
    scratch.remove();
    const link = { href: canvas.toDataURL(), download: `${this.chart.title}.png` };
    element("a", "", null, link).click();
  }

  close() {
    this.observer.disconnect();
    Plotly?.purge(this.plot);
  }
}
