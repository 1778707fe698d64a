// A chart as a picture for a report or an exam: dark ink on white, whatever the page's theme.
import { element } from "./dom.js";
import { drawnTraces, styled } from "./figure.js";
import { legendEntries, SWATCH } from "./legend.js";
import { Overlay } from "./overlay.js";

const [WIDTH, PLOT_HEIGHT, EDGE] = [800, 460, 16];
const PNG_SCALE = 3; // 300 dots an inch when it is 8 inches wide
// A picture cannot use the page's web font.
const LOOK = { colour: "#1a1a1a", background: "#ffffff", family: "Arial, Helvetica, sans-serif", zoom: 1.125 };
const TITLE = { "font-size": 22, "font-weight": "bold" };
const LEGEND = { "font-size": 18, "font-weight": "normal" };
const FADED = 0.15;
const ruler = element("canvas").getContext("2d");

function widthOf(text, font) {
  ruler.font = `${font["font-weight"]} ${font["font-size"]}px ${LOOK.family}`;
  return ruler.measureText(text).width;
}

// Breaks at spaces, and inside a word only if that alone is too long.
function wrapped(text, font, room) {
  const lines = [""];
  const pieces = text.split(/(?<=\s)/).flatMap((word) => (widthOf(word, font) > room ? [...word] : word));
  for (const piece of pieces) {
    if (widthOf(lines.at(-1) + piece.trimEnd(), font) > room) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

// Plotly would read tags, %{…} and $…$ in users' text.
function axisTitle(text, room) {
  const plain = (line) => line.replace(/[&<>%$]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  return wrapped(text, LEGEND, room).map(plain).join("<br>");
}

// Writes lines downwards from `top`, and gives where they end.
function write(svg, lines, x, top, font) {
  for (const line of lines) {
    element("text", "", svg, { x, y: top + font["font-size"], fill: LOOK.colour, ...font }).textContent = line;
    top += 1.3 * font["font-size"];
  }
  return top;
}

function addLegend(svg, traces, top) {
  const indent = SWATCH.width + 6;
  let [x, bottom] = [EDGE, top];
  for (const { name, path } of legendEntries(traces)) {
    const width = indent + widthOf(name, LEGEND);
    if (x > EDGE && x + width > WIDTH - EDGE) [x, top] = [EDGE, bottom];
    element("path", "", svg, { ...path, transform: `translate(${x},${top + 5})` });
    bottom = write(svg, wrapped(name, LEGEND, WIDTH - 2 * EDGE - indent), x + indent, top, LEGEND);
    x += width + 20;
  }
  return bottom;
}

// Plotly's own export reads entities in users' text a second time, so its drawing is taken as it is.
async function addFigure(parent, Plotly, { data, layout }, labels) {
  const figure = styled(structuredClone({ data: drawnTraces(data), layout }), { ...LOOK, width: WIDTH, height: PLOT_HEIGHT });
  const { xaxis, yaxis, margin } = figure.layout;
  xaxis.title.text = axisTitle(labels.x, 0.8 * WIDTH);
  yaxis.title.text = axisTitle(labels.y, 0.8 * PLOT_HEIGHT);
  for (const axis of [xaxis, yaxis]) {
    Object.assign(axis, { showline: true, linecolor: LOOK.colour, ticks: "outside", tickcolor: LOOK.colour });
    axis.title.standoff = 10;
  }
  Object.assign(margin, { r: 2 * EDGE, t: 12 });
  const scratch = element("div", "", document.body, { style: "position:fixed;left:-200vw" });
  await Plotly.newPlot(scratch, figure.data, figure.layout, { ...figure.config, staticPlot: true });
  for (const layer of scratch.querySelectorAll(".main-svg > *")) parent.append(layer.cloneNode(true));
  parent.querySelector(".draglayer")?.remove();
  const box = scratch._fullLayout._size;
  Plotly.purge(scratch);
  scratch.remove();
  return box;
}

function addMarks(parent, chart, frame, box) {
  const overlay = new Overlay(element("div"), null);
  overlay.update({ ...chart, handles: null });
  overlay.showFrame(frame);
  overlay.place(box, LOOK.zoom);
  const area = element("svg", "", parent, { x: box.l, y: box.t, width: box.w, height: box.h });
  const still = element("g", "", area);
  still.append(...overlay.still.children);
  area.append(...overlay.playing.children);
  if (frame === null) return;
  // As on the screen, the finished run fades behind a frame on the way to it.
  for (const finished of [still, ...parent.querySelectorAll("[class*=tracefinished]")]) finished.style.opacity = FADED;
}

// The text of an SVG file. `frame` is that of playback, or null. `labels` are { title, x, y }.
export async function asSvg(Plotly, chart, frame, labels) {
  const svg = element("svg", "", null, { "font-family": LOOK.family, role: "img" });
  element("desc", "", svg).textContent = chart.summary;
  element("rect", "", svg, { width: "100%", height: "100%", fill: LOOK.background });
  const top = write(svg, wrapped(labels.title, TITLE, WIDTH - 2 * EDGE), EDGE, EDGE / 2, TITLE);
  const plot = element("g", "", svg, { transform: `translate(${EDGE / 2},${top})` });
  addMarks(plot, chart, frame, await addFigure(plot, Plotly, chart.figure, labels));
  const height = Math.ceil(addLegend(svg, chart.figure.data, top + PLOT_HEIGHT + EDGE / 2) + EDGE / 2);
  const size = { width: WIDTH, height, viewBox: `0 0 ${WIDTH} ${height}` };
  for (const [name, value] of Object.entries(size)) svg.setAttribute(name, value);
  // XML has no way to hold a control character.
  return new XMLSerializer().serializeToString(svg).replace(/\p{Cc}/gu, " ");
}

export const svgAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

export async function asPng(svg) {
  const image = Object.assign(new Image(), { src: svgAddress(svg) });
  await image.decode();
  const canvas = element("canvas", "", null, { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
