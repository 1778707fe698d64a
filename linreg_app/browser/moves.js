// While a hand is on a control, mostly only the places of lines and points change. Moving those in
// Plotly's drawing takes a fraction of the time that Plotly takes to draw the figure anew.
const ARRAYS = { f4: Float32Array, f8: Float64Array };
// What else would have to move with a trace.
const ATTACHED = ["fill", "error_x", "error_y", "text", "xaxis", "yaxis"];

const values = ({ dtype, bdata }) => new ARRAYS[dtype](Uint8Array.from(atob(bdata), (letter) => letter.charCodeAt(0)).buffer);
const isPlain = (trace) =>
  trace.type === "scatter" && !trace.line?.shape && !ATTACHED.some((key) => key in trace) &&
  trace.x?.dtype in ARRAYS && trace.y?.dtype in ARRAYS;

// A figure as text in parts: the places and name of each plain trace, the axes' ranges, and the rest.
export function described({ data, layout }, look) {
  const places = data.map((trace) => (isPlain(trace) ? `${trace.x.bdata} ${trace.y.bdata} ${trace.name}` : ""));
  const rest = data.map((trace) => (isPlain(trace) ? { ...trace, x: 0, y: 0, name: 0 } : trace));
  const { xaxis, yaxis } = layout;
  const frame = { ...layout, xaxis: { ...xaxis, range: 0 }, yaxis: { ...yaxis, range: 0 } };
  return { places, ranges: `${xaxis.range} ${yaxis.range}`, rest: JSON.stringify([rest, frame, look]) };
}

// False if the drawing lacks what would have to be moved, such as a line that was out of view.
export function move(plot, trace, at) {
  const group = [...plot.querySelectorAll(".scatterlayer > .trace")].find((node) => node.__data__?.[0].trace.index === at);
  if (!group) return false;
  const { xaxis, yaxis } = plot._fullLayout;
  const y = values(trace.y);
  const spots = Array.from(values(trace.x), (x, row) => [xaxis.c2p(x), yaxis.c2p(y[row])]);
  const isGap = (spot) => !spot?.every(Number.isFinite);
  const [lines, points] = [group.querySelectorAll(".js-line"), group.querySelectorAll(".point")];
  if (trace.mode.includes("lines") && !lines.length) return false;
  if (trace.mode.includes("markers") && (points.length !== spots.length || spots.some(isGap))) return false;

  const step = (spot, row) => (isGap(spot) ? "" : `${isGap(spots[row - 1]) ? "M" : "L"}${spot}`);
  lines.forEach((line, piece) => line.setAttribute("d", piece ? "" : spots.map(step).join("")));
  points.forEach((point, row) => point.setAttribute("transform", `translate(${spots[row]})`));
  return true;
}
