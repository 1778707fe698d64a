// How a figure from Python looks, on the screen and in a saved picture.

const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false, typesetMath: false };
const GRID = "rgba(135, 140, 148, 0.22)";

export function styled({ data, layout }, { width, height, colour, background, family, zoom }) {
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
      hoverlabel: { font, bgcolor: background, bordercolor: colour, namelength: -1 },
      showlegend: false,
      xaxis: axis(layout.xaxis),
      yaxis: axis(layout.yaxis),
    },
    config: CONFIG,
  };
}

// The rest are entries of the legend for marks, which the overlay draws.
export const drawnTraces = (data) => data.filter((trace) => trace.meta !== "legend");
