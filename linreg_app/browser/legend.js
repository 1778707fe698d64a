// A legend in the page's own text: it wraps on a phone, and spares Plotly a second layout pass.
import { element, sync } from "./dom.js";

const DASHES = { dot: "2 3", dash: "7 5", longdash: "12 5", dashdot: "8 3 2 3", longdashdot: "12 3 2 3" };
const SYMBOLS = { circle: "●", "diamond-open": "◇", "triangle-down": "▼", star: "★", "square-open": "□" };

// Plotly's labels escape users' text as entities. A textarea reads those, and makes no elements.
function unescaped(label) {
  return Object.assign(element("textarea"), { innerHTML: label }).value;
}

export function drawLegend(parent, traces) {
  const entries = traces.filter((trace) => trace.showlegend);
  const keyOf = ({ line, marker }, at) => JSON.stringify([at, line, marker]);
  sync(parent, entries, keyOf, ({ line, marker }) => {
    const root = element("span");
    if (line) {
      element("path", "", element("svg", "", root, { viewBox: "0 0 28 10" }), {
        d: "M0 5H28",
        stroke: line.color,
        "stroke-width": line.width + 0.5,
        "stroke-dasharray": DASHES[line.dash] ?? "none",
      });
    } else {
      element("b", "", root, { style: `color:${marker.color}` }).textContent = SYMBOLS[marker.symbol];
    }
    const text = root.appendChild(document.createTextNode(""));
    return { root, update: ({ name }) => (text.data = unescaped(name)) };
  });
}
