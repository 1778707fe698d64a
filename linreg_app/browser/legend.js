// A legend in the page's own text: it wraps on a phone, and spares Plotly a second layout pass.
import { element, setText, sync } from "./dom.js";

export const SWATCH = { width: 28, height: 14 };
const DASHES = { dot: "2 3", dash: "7 5", longdash: "12 5", dashdot: "8 3 2 3", longdashdot: "12 3 2 3" };
// Plotly's symbols, each about the middle of a swatch.
const SYMBOLS = {
  circle: "M16,7a5,5 0 1 0 10,0a5,5 0 1 0 -10,0",
  square: "M16,2h10v10h-10z",
  diamond: "M15,7l6,-6 6,6 -6,6z",
  "triangle-up": "M15,12h12l-6,-11z",
  "triangle-down": "M15,2h12l-6,11z",
  "triangle-left": "M26,1v12l-11,-6z",
  "triangle-right": "M16,1v12l11,-6z",
  cross: "M19,1h4v4h4v4h-4v4h-4v-4h-4v-4h4z",
  x: "M21,4l3,-3 3,3 -3,3 3,3 -3,3 -3,-3 -3,3 -3,-3 3,-3 -3,-3 3,-3z",
  star: "M21,0l1.7,5h5.3l-4.3,3.2 1.6,5.1 -4.3,-3.1 -4.3,3.1 1.6,-5.1 -4.3,-3.2h5.3z",
};

// Plotly's labels escape users' text as entities. A textarea reads those, and makes no elements.
function unescaped(label) {
  return Object.assign(element("textarea"), { innerHTML: label }).value;
}

// Word processors draw a see-through colour in an SVG file as black.
const solid = (colour) => String(colour).replace(/^rgba\((.*),.*\)$/, "rgb($1)");

// The attributes of the path that stands for a trace.
function swatch({ type, line, marker, fill, fillcolor, opacity = 1 }) {
  if (fill) {
    const alpha = fillcolor?.match(/^rgba\(.*,(.*)\)$/)?.[1] ?? 1;
    return { d: "M0,1h28v12h-28z", fill: solid(fillcolor ?? line.color), "fill-opacity": alpha * opacity };
  }
  if (line) {
    const dashes = DASHES[line.dash] ?? "none";
    return { d: "M0,7H28", stroke: solid(line.color), "stroke-width": line.width + 0.5, "stroke-dasharray": dashes };
  }
  const [symbol, isOpen] = (type === "bar" ? "square" : String(marker.symbol)).split(/(-open)/);
  const paint = isOpen ? { fill: "none", stroke: solid(marker.color), "stroke-width": 2 } : { fill: solid(marker.color) };
  return { d: SYMBOLS[symbol] ?? SYMBOLS.circle, ...paint };
}

export function legendEntries(traces) {
  return traces.filter((trace) => trace.showlegend).map((trace) => ({ name: unescaped(trace.name), path: swatch(trace) }));
}

export function drawLegend(parent, traces) {
  sync(parent, legendEntries(traces), ({ path }, at) => JSON.stringify([at, path]), ({ path }) => {
    const root = element("span");
    // A symbol takes only the right half of a swatch.
    const left = path.d.startsWith("M0,") ? 0 : SWATCH.width / 2;
    const viewBox = `${left} 0 ${SWATCH.width - left} ${SWATCH.height}`;
    element("path", "", element("svg", "", root, { viewBox }), path);
    const text = root.appendChild(document.createTextNode(""));
    return { root, update: ({ name }) => setText(text, name) };
  });
}
