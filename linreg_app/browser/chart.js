// A Plotly figure that is updated in place, under an overlay for what moves.
import { element, setText } from "./dom.js";
import { drawnTraces, styled } from "./figure.js";
import { drawLegend } from "./legend.js";
import { loadPlotly } from "./library.js";
import { described, move } from "./moves.js";
import { Overlay } from "./overlay.js";
import { openSaveDialog } from "./save.js";

const AXES_WAIT_MS = 200;

let Plotly;
loadPlotly();

export class ChartView {
  revision = 0;

  constructor(outbox) {
    this.root = Object.assign(element("figure", "chart"), { view: this });
    const heading = element("figcaption", "", this.root);
    const words = element("span", "", heading);
    this.title = element("span", "title", words);
    this.hint = element("span", "hint", words);
    const edits = new Map();
    this.save = Object.assign(element("button", "quiet", heading, { "aria-haspopup": "dialog" }), {
      textContent: "Save",
      onclick: () => Plotly && openSaveDialog(Plotly, this, edits),
    });
    this.legend = element("div", "legend", this.root);
    this.failure = element("p", "failure", this.root, { role: "alert" });
    this.frame = element("div", "frame", this.root);
    this.plot = element("div", "figure", this.frame, { role: "img" });
    this.overlay = new Overlay(this.frame, outbox);
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.frame);
  }

  update(chart) {
    this.chart = chart;
    setText(this.title, chart.title);
    setText(this.hint, chart.hint ? ` · ${chart.hint}` : "");
    this.save.ariaLabel = `Save the chart: ${chart.title}`;
    this.plot.ariaLabel = chart.summary;
    drawLegend(this.legend, chart.figure.data);
    this.overlay.update(chart);
    this.drawWhenLoaded();
  }

  // Always later, so that the page is laid out once for all its charts.
  async drawWhenLoaded() {
    Plotly = await loadPlotly();
    setText(this.failure, Plotly ? "" : "The code that draws charts could not be downloaded. Check the connection. ");
    if (Plotly) return this.draw();
    Object.assign(element("button", "", this.failure), {
      textContent: "Try again",
      onclick: () => {
        for (const { view } of document.querySelectorAll(".chart")) view.retry();
      },
    });
  }

  retry() {
    setText(this.failure, "Downloading…");
    this.drawWhenLoaded();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (!Plotly || !this.chart || !width || !height) return;
    const style = getComputedStyle(this.frame);
    // Until the style sheet arrives, the frame would grow with each drawing in it.
    if (style.position === "static") return;
    const look = {
      width,
      height,
      colour: style.color,
      background: style.getPropertyValue("--st-background-color"),
      family: style.fontFamily,
      zoom: this.chart.projector ? parseFloat(style.fontSize) / 18 : 1,
    };
    const place = () => this.plot._fullLayout && this.overlay.place(this.plot._fullLayout._size, look.zoom);
    const { data, layout } = this.chart.figure;
    const figure = { data: drawnTraces(data), layout };
    if (this.updateInPlace(figure, look)) return place();
    clearTimeout(this.axesTimer);
    this.axesTimer = null;
    // Plotly writes into what it is given, and must be told if its drawing was changed under it.
    const copy = structuredClone(figure);
    copy.layout.datarevision = ++this.revision;
    Plotly.react(this.plot, styled(copy, look)).then(place);
  }

  // False if Plotly has to draw. In a drag the drawing gets ahead of Plotly's own data, which its
  // tooltips read, so Plotly draws once more when the drag ends.
  updateInPlace(figure, look) {
    const [before, now] = [this.drawn, (this.drawn = described(figure, look))];
    if (before?.rest !== now.rest || (before.ranges !== now.ranges && !this.letAxesWait())) return false;
    const changed = [...figure.data.keys()].filter((at) => before.places[at] !== now.places[at]);
    const isAhead = before.isAhead || this.axesTimer || changed.length > 0;
    if (!isAhead) return true;
    return (now.isAhead = this.chart.dragging && changed.every((at) => move(this.plot, figure.data[at], at)));
  }

  // New axes take Plotly two frames, so in a drag the points go on moving along the old ones for a
  // moment. Marks and handles cannot, as they are placed by fractions of the new.
  letAxesWait() {
    const { dragging, marks, handles } = this.chart;
    if (!dragging || marks.length || handles) return false;
    this.axesTimer ??= setTimeout(() => {
      this.drawn = null;
      this.draw();
    }, AXES_WAIT_MS);
    return true;
  }

  showFrame(frame) {
    this.overlay.showFrame(frame);
  }

  close() {
    clearTimeout(this.axesTimer);
    this.observer.disconnect();
    Plotly?.purge(this.plot);
  }
}
