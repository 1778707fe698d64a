// Draws the stage that linreg_app/message.py describes, and reports gestures on it.
// Every number on the screen comes from Python.
import { ChartView } from "./chart.js";
import { buttonView, gridView, sliderView } from "./controls.js";
import { element, setText, sync } from "./dom.js";
import { PlayerView } from "./player.js";

const PATIENCE_MS = 10000;
const stages = new WeakMap();

// On a change of page Streamlit pushes the bare address, and then the settings are pushed after
// it. As two entries, Back would stop at the bare one and lose the settings.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, url) => {
  const completes = !location.search && new URL(url, location).pathname === location.pathname;
  completes ? history.replaceState(state, title, url) : pushState(state, title, url);
};

// One gesture is with the server at a time. While it is, a newer gesture on the same control
// replaces the waiting one, so a drag never falls behind the hand.
class Outbox {
  waiting = [];
  sent = null;
  count = Date.now();

  constructor(onBusy) {
    this.onBusy = onBusy;
  }

  post(gesture) {
    const last = this.waiting.at(-1);
    const repeats = last && last.kind === gesture.kind && last.target === gesture.target;
    if (repeats && ["slide", "drag", "step"].includes(gesture.kind)) this.waiting.pop();
    this.waiting.push(gesture);
    if (!this.sent) this.next();
  }

  next() {
    clearTimeout(this.timer);
    this.sent = this.waiting.shift() ?? null;
    this.onBusy(Boolean(this.sent));
    if (!this.sent) return;
    this.sent.number = ++this.count;
    this.send("gesture", this.sent);
    // A restarted server never answers what the old one was sent.
    this.timer = setTimeout(() => this.next(), PATIENCE_MS);
  }

  answered(number) {
    if (this.sent?.number === number) this.next();
  }

  holds(target) {
    return [this.sent, ...this.waiting].some((gesture) => gesture?.target === target);
  }
}

class StageView {
  constructor(parent) {
    const root = (this.root = element("div", "stage", parent));
    this.outbox = new Outbox((busy) => root.classList.toggle("busy", busy));
    element("div", "working", root, { role: "progressbar", "aria-label": "Working" });
    this.question = element("p", "question", root);
    this.caption = element("p", "caption", root);
    const controls = element("div", "controls", root);
    this.sliders = element("div", "sliders", controls);
    this.buttons = element("div", "buttons", controls);
    this.tabs = element("div", "tabs", root, { role: "tablist", "aria-label": "View" });
    this.panels = element("div", "panels", root);
    this.player = new PlayerView(root, this.outbox, (frame) => this.showFrame(frame));
    this.verdict = element("p", "verdict", root, { role: "status" });
    // The page changes size whenever something above the stage does.
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fillWindow()));
    this.observer.observe(parent.closest("[data-testid=stMainBlockContainer]") ?? document.body);
    this.fillWindow();
  }

  fillWindow() {
    const scrolled = this.root.closest("section")?.scrollTop ?? 0;
    this.root.style.setProperty("--top", `${this.root.getBoundingClientRect().top + scrolled}px`);
  }

  showFrame(frame) {
    this.root.classList.toggle("replaying", frame !== null);
    if (this.player.playing && this.verdict.dataset.tone === "arithmetic") this.drawVerdict();
    for (const panel of this.panels.children) panel.view.showFrame?.(frame);
  }

  drawVerdict() {
    const { player, verdict } = this.message;
    const arithmetic = this.player.playing ? "" : player?.arithmetic.join("\n");
    setText(this.verdict, arithmetic || verdict.text);
    this.verdict.dataset.tone = arithmetic ? "arithmetic" : verdict.tone;
  }

  draw(message) {
    const { outbox } = this;
    outbox.answered(message.answers);
    this.root.classList.toggle("projector", message.projector);
    setText(this.question, message.question);
    setText(this.caption, message.caption);
    sync(this.sliders, message.sliders, (s) => s.label, (s) => sliderView(s.label, outbox));
    // By position, so that a button whose label changes keeps the keyboard's focus.
    sync(this.buttons, message.buttons, (_, at) => at, () => buttonView(outbox, false));
    sync(this.tabs, message.tabs, (tab) => tab.label, () => buttonView(outbox, true));
    this.player.update(message.player);
    this.message = message;
    this.drawVerdict();
    // Last, because the charts take the room that the rest leaves.
    const panels = message.panels.map((panel) => ({ ...panel, ...shared(message) }));
    const makePanel = (panel) => (panel.figure ? new ChartView(outbox) : gridView());
    sync(this.panels, panels, (panel, at) => `${at} ${Boolean(panel.figure)}`, makePanel);
    this.player.showFrame();
    this.root.dataset.answers = message.answers;
  }

  close() {
    this.observer.disconnect();
    this.player.stop();
    clearTimeout(this.outbox.timer);
    sync(this.panels, []);
    this.root.remove();
  }
}

const shared = ({ parts, projector }) => ({ parts, projector });

export function draw({ parentElement, data, setTriggerValue }) {
  if (!stages.has(parentElement)) stages.set(parentElement, new StageView(parentElement));
  const stage = stages.get(parentElement);
  stage.outbox.send = setTriggerValue;
  stage.draw(JSON.parse(new TextDecoder().decode(data)));
}

export function close({ parentElement }) {
  stages.get(parentElement)?.close();
  stages.delete(parentElement);
}
