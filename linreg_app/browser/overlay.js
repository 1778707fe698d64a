// The marks and handles over a chart. Places come and go as fractions of the axes' lengths.
import { element, sync } from "./dom.js";

const REACH_PX = 16;
const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const DASHES = { dash: [7, 4], dashdot: [8, 3, 2, 3], longdash: [13, 4], longdashdot: [13, 3, 2, 3] };

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
const wholes = (base64) => new Int16Array(bytes(base64).buffer);
const fractions = (base64, parts) => Float32Array.from(wholes(base64), (place) => place / parts);
const isSet = (bits, at) => bits[at >> 3] & (128 >> (at & 7));

const clamp = (fraction) => Math.max(0, Math.min(1, fraction));
const joined = (spots) => `M${spots.join("L")}`;
const dots = (spots, r) =>
  spots.map(([x, y]) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`).join("");
const diamonds = (spots, r) => spots.map(([x, y]) => `M${x - r},${y}l${r},${-r} ${r},${r} ${-r},${r}z`).join("");

// A stick that starts where the last one ended goes on from it, so that dashes do too.
const sticks = (spots) =>
  spots.map((spot, at) => (at % 2 ? `L${spot}` : `${spot}` === `${spots[at - 1]}` ? "" : `M${spot}`)).join("");

function arrow(spots, size) {
  if (!spots.length) return "";
  const [[fromX, fromY], [x, y]] = spots;
  const way = Math.atan2(fromY - y, fromX - x);
  const barb = (turn) => [x + size * Math.cos(way + turn), y + size * Math.sin(way + turn)];
  return `M${fromX},${fromY}L${x},${y}M${barb(0.4)}L${x},${y}L${barb(-0.4)}Z`;
}

function squares(spots, width) {
  let path = "";
  for (let at = 0; at < spots.length; at += 2) {
    const [[x, from], [, to]] = [spots[at], spots[at + 1]];
    const side = Math.abs(to - from) * (x > width / 2 ? -1 : 1);
    path += `M${x},${from}V${to}h${side}V${from}Z`;
  }
  return path;
}

export const pathAttributes = ({ d, colour, width, fill, opacity, dash }) => ({
  d,
  stroke: colour,
  "stroke-width": width,
  "stroke-opacity": opacity,
  "stroke-dasharray": dash.join(" ") || "none",
  "stroke-linejoin": "round",
  fill: fill ? colour : "none",
  "fill-opacity": fill * opacity,
});

export class Overlay {
  frame = null;
  box = { l: 0, t: 0, w: 0, h: 0 };
  zoom = 1;

  constructor(parent, outbox) {
    Object.assign(this, { parent, outbox });
    // Two layers, so that a frame of playback redraws only what plays.
    this.still = element("svg", "marks still", parent, { "aria-hidden": true });
    this.playing = element("svg", "marks playing", parent, { "aria-hidden": true });
    this.rings = element("div", "rings", parent);
    const capture = { capture: true, passive: false };
    parent.addEventListener("pointerdown", (event) => this.press(event), capture);
    parent.addEventListener("pointermove", (event) => this.move(event));
    parent.addEventListener("pointerup", (event) => this.release(event));
    parent.addEventListener("pointercancel", () => (this.grip = null));
    // A finger on a handle drags it; anywhere else it scrolls the page.
    parent.addEventListener("touchstart", (e) => this.grip?.index >= 0 && e.preventDefault(), capture);
  }

  update({ title, marks, handles, parts }) {
    const unpacked = (item) => ({
      ...item,
      x: fractions(item.x, parts),
      y: fractions(item.y, parts),
      counts: item.counts && wholes(item.counts),
      lit: item.lit && bytes(item.lit),
    });
    Object.assign(this, { title, marks: marks.map(unpacked), handles: handles && unpacked(handles) });
  }

  place(box, zoom) {
    Object.assign(this, { box, zoom });
    for (const { style } of [this.still, this.playing, this.rings]) {
      style.cssText = `left:${box.l}px;top:${box.t}px;width:${box.w}px;height:${box.h}px`;
    }
    this.drawMarks(false);
    this.drawMarks(true);
    this.parent.dispatchEvent(new Event("drawn", { bubbles: true }));
    sync(this.rings, this.handles?.ringed ?? [], (_, at) => at, () => this.ringView());
  }

  showFrame(frame) {
    if (frame === null && this.frame === null) return;
    this.frame = frame;
    this.drawMarks(true);
  }

  // The marks as SVG paths in a plot area of this size. `dash` lists the lengths of dashes and gaps.
  paths(marks, { w, h }, zoom, frame = this.frame) {
    // An array that is shorter than the frames need is the same in every frame.
    const spotsOf = ({ x, y }, from, length) =>
      Array.from({ length }, (_, at) => [
        Math.round(10 * w * x[(from + at) % x.length]) / 10,
        Math.round(10 * h * (1 - y[(from + at) % y.length])) / 10,
      ]);
    return marks.flatMap((mark) => {
      const { kind, colour, width, size, counts, lit } = mark;
      if (mark.plays && frame === null) return [];
      const grows = counts && frame !== null;
      let spots = spotsOf(mark, mark.plays ? frame * size : 0, grows ? counts[frame] : size);
      if (lit) spots = spots.filter((_, at) => isSet(lit, frame * size + at));
      const path = (d, width, fill = 0, opacity = 1, dash = []) =>
        ({ d, colour, width: width * zoom, fill, opacity, dash: dash.map((length) => length * zoom) });
      const body = {
        line: () => path(joined(spots), width, 0, 1, DASHES[mark.dash]),
        sticks: () => path(sticks(spots), width, 0, 1, DASHES[mark.dash]),
        arrow: () => path(arrow(spots, 4 * width * zoom), width, 1),
        dots: () => path(dots(spots, (width + 0.5) * zoom), 0, 0.85),
        diamonds: () => path(diamonds(spots, width * zoom), 1.5),
        squares: () => path(squares(spots, w), 1, 0.2, 0.35),
      }[kind]();
      return mark.head ? [body, path(dots(spots.slice(-1), 6.5 * zoom), 1, 1)] : [body];
    });
  }

  // A trail is in both layers: whole in the still one, and as far as it has come in the other.
  drawMarks(plays) {
    const frame = plays ? this.frame : null;
    const marks = plays ? this.marks.filter((mark) => frame !== null && (mark.plays || mark.counts)) : this.marks;
    sync(plays ? this.playing : this.still, this.paths(marks, this.box, this.zoom, frame), (_, at) => at, () => {
      const root = element("path");
      const update = (path) => {
        for (const [name, value] of Object.entries(pathAttributes(path))) root.setAttribute(name, value);
      };
      return { root, update };
    });
  }

  ringView() {
    const root = element("button", "ring");
    const view = {
      root,
      moveTo(x, y) {
        Object.assign(view, { x: clamp(x), y: clamp(y) });
        root.style.cssText = `left:${100 * view.x}%;top:${100 * (1 - view.y)}%`;
      },
      update: ([index, label]) => {
        view.index = index;
        root.ariaLabel = `${label}. Move it with the arrow keys.`;
        if (view.x !== undefined && this.outbox.holds(this.title) && this.nudged === view) return;
        view.moveTo(this.handles.x[index], this.handles.y[index]);
      },
    };
    root.onkeydown = (event) => {
      if (["Delete", "Backspace"].includes(event.key)) return this.report("remove", { index: view.index });
      if (!KEYS[event.key]) return;
      event.preventDefault();
      const [dx, dy] = KEYS[event.key].map((way) => way * (event.shiftKey ? 0.1 : 0.01));
      view.moveTo(view.x + dx, view.y + dy);
      this.nudged = view;
      this.report("drag", { index: view.index, x: view.x, y: view.y, held: (view.owed = event.repeat) });
    };
    root.onkeyup = () => {
      if (view.owed) this.report("drag", { index: view.index, x: view.x, y: view.y });
      view.owed = false;
    };
    return view;
  }

  report(kind, details) {
    this.outbox.post({ kind, target: this.title, ...details });
  }

  // Where the pointer is, and the handle within its reach, if any.
  locate({ clientX, clientY, pointerType }) {
    const { left, bottom, width, height } = this.rings.getBoundingClientRect();
    const [x, y] = [(clientX - left) / width, (bottom - clientY) / height];
    let [index, nearest] = [-1, REACH_PX * (pointerType === "touch" ? 1.5 : 1)];
    this.handles.x.forEach((handleX, at) => {
      const distance = Math.hypot((handleX - x) * width, (this.handles.y[at] - y) * height);
      if (distance < nearest) [index, nearest] = [at, distance];
    });
    return { x: clamp(x), y: clamp(y), index, inside: x === clamp(x) && y === clamp(y) };
  }

  press(event) {
    if (!this.handles || event.button) return;
    this.grip = { ...this.locate(event), clientX: event.clientX, clientY: event.clientY };
    // Plotly would cover the page with a layer of its own until the button is let go.
    event.preventDefault();
    event.stopPropagation();
    if (this.grip.index >= 0) this.parent.setPointerCapture(event.pointerId);
  }

  move(event) {
    if (!this.handles) return void delete this.parent.dataset.cursor;
    const { grip } = this;
    const { x, y, index, inside } = this.locate(event);
    this.parent.dataset.cursor = index >= 0 ? "grab" : inside && this.handles.taps ? "tap" : "";
    if (!grip) return;
    grip.moved ||= Math.hypot(event.clientX - grip.clientX, event.clientY - grip.clientY) > 3;
    if (grip.moved && grip.index >= 0) this.report("drag", { index: grip.index, x, y, held: true });
  }

  release(event) {
    const { grip } = this;
    this.grip = null;
    if (!grip || !this.handles) return;
    const { x, y } = this.locate(event);
    if (grip.index >= 0) this.report(grip.moved ? "drag" : "select", { index: grip.index, x, y });
    else if (grip.inside && !grip.moved && this.handles.taps) this.report("tap", { x, y });
  }
}
