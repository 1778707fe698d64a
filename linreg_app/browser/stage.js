// Draws the stage that linreg_app/message.py describes, and reports gestures on it.
// Every number on the screen comes from Python.
import { ChartView } from "./chart.js";
import { buttonView, listView, sliderView } from "./controls.js";
import { element, setText, sync } from "./dom.js";
import { gridView } from "./grid.js";
import { writeAddress } from "./frame.js";
import { Outbox } from "./outbox.js";
import { PlayerView } from "./player.js";
import * as socket from "./socket.js";

const stages = new WeakMap();
const extraViews = new Map();
const isEmbedded = new URLSearchParams(location.search).has("embed");
// A host that frames the app, and Streamlit's own embedding, follow only what Streamlit writes.
const streamlitOwnsAddress = window !== top || isEmbedded;
let newest = null;

class StageView {
  constructor(parent) {
    parent.classList.add("stage-host");
    const root = (this.root = element("div", "stage loading", parent));
    this.outbox = new Outbox((busy) => root.classList.toggle("busy", busy), () => this.draw(this.message));
    this.failure = element("p", "failure", root, { role: "alert" });
    element("div", "working", root, { role: "progressbar", "aria-label": "Working" });
    this.extras = { top: element("div", "extras top", root) };
    this.question = element("p", "question", root);
    const lead = element("div", "lead", root);
    this.asks = element("p", "asks", lead);
    this.extras.lead = element("div", "extras", lead);
    const details = element("details", "", lead);
    element("summary", "", details).textContent = "Details";
    this.caption = element("p", "caption", details);
    const explain = Object.assign(element("button", "", lead), { textContent: "Explanation ↓" });
    explain.onclick = () => document.querySelector(".st-key-lesson")?.scrollIntoView({ behavior: "smooth" });
    this.progress = element("label", "progress", lead, { hidden: "" });
    this.progress.append(element("span"), element("progress"));
    this.notes = element("p", "notes", root);
    const controls = element("div", "controls", root);
    this.sliders = element("div", "sliders", controls);
    this.lists = element("div", "lists", controls);
    this.buttons = element("div", "buttons", controls);
    this.extras.controls = element("div", "extras", controls);
    this.tabs = element("div", "tabs", root, { role: "tablist", "aria-label": "View" });
    this.extras.view = element("div", "extras", root);
    this.panels = element("div", "panels", root);
    this.player = new PlayerView(root, this.outbox, (frame) => this.showFrame(frame));
    this.outcome = element("div", "outcome", root);
    this.verdict = element("p", "verdict", this.outcome, { role: "status" });
    this.more = element("details", "more", this.outcome);
    element("summary", "", this.more).textContent = "More";
    element("p", "", this.more);
    // The page changes size whenever something above the stage does.
    this.observer = new ResizeObserver(() => requestAnimationFrame(() => this.fillWindow()));
    this.observer.observe(parent.closest("[data-testid=stMainBlockContainer]") ?? document.body);
    this.fillWindow();
  }

  fillWindow() {
    const scrolled = this.root.closest("section")?.scrollTop ?? 0;
    this.root.style.setProperty("--top", `${this.root.getBoundingClientRect().top + scrolled}px`);
  }

  // On a phone the tabs are one row that scrolls.
  centreTab() {
    const { offsetLeft = 0, offsetWidth = 0 } = this.openTab ?? {};
    this.tabs.scrollLeft = offsetLeft - (this.tabs.clientWidth - offsetWidth) / 2;
  }

  showFrame(frame) {
    this.root.classList.toggle("replaying", frame !== null);
    if (this.player.playing && this.verdict.dataset.tone === "arithmetic") this.drawVerdict();
    for (const panel of this.panels.children) panel.view.showFrame?.(frame);
  }

  drawVerdict() {
    const { player, verdict, notice } = this.message;
    const arithmetic = this.player.playing ? "" : player?.arithmetic.join("\n");
    setText(this.verdict, notice || arithmetic || verdict.text);
    this.verdict.dataset.tone = notice ? "bad" : arithmetic ? "arithmetic" : verdict.tone;
    this.more.hidden = Boolean(notice || arithmetic || !verdict.more);
    this.root.classList.toggle("has-more", !this.more.hidden);
    setText(this.more.lastChild, verdict.more);
  }

  received(message) {
    if (!this.root.isConnected) return;
    if (message.wake) return this.outbox.refresh();
    if (message.handed_back) return this.outbox.handedBack(message.handed_back.number);
    const isSettled = !message.dragging && message.page === this.outbox.page && !isOlder(message);
    if (isSettled && !streamlitOwnsAddress) writeAddress(message.query);
    this.show(message, isSettled && (message.catch_up || streamlitOwnsAddress));
  }

  socketClosed() {
    this.outbox.handedBack();
  }

  async show(message, catchUp = false) {
    const { answers } = message;
    // Streamlit draws its last message again, on a change of theme say, after the socket's newer ones.
    if (isOlder(message) && newest.page !== message.page) return;
    message = newest = isOlder(message) ? newest : message;
    // The script of an extra is fetched when a stage first has one.
    try {
      for (const { name } of message.extras) {
        if (!extraViews.has(name)) extraViews.set(name, (await load(name)).default);
      }
    } catch {
      return setText(this.failure, "Part of the lesson could not be downloaded. Check the connection, then reload the page.");
    }
    const { unfinished, dragging: held } = message;
    this.outbox.page = message.page;
    this.outbox.answered(answers, unfinished ? { kind: "continue", held } : catchUp && { kind: "catch up" });
    if (newest !== message) return;
    this.progress.hidden = !unfinished;
    if (unfinished) [this.progress.firstChild.textContent, this.progress.lastChild.value] = [unfinished.text, unfinished.fraction];
    // Until there is something new to show, the last picture stays.
    if (!(unfinished?.is_old && this.message)) this.draw(message);
  }

  draw(message) {
    const { outbox } = this;
    // As classes, because rules with :has() would restyle the page whenever any text changes.
    const states = {
      loading: false,
      projector: message.projector,
      explained: !message.is_hidden && !isEmbedded,
      led: message.question || message.extras.some((extra) => extra.message.is_step),
      untabbed: !message.tabs.length,
      bare: !message.panels.length,
      "with-readout": message.extras.some((extra) => extra.name === "readout"),
    };
    for (const [name, isOn] of Object.entries(states)) this.root.classList.toggle(name, Boolean(isOn));
    setText(this.failure, "");
    setText(this.question, message.question);
    for (const part of ["asks", "caption", "notes"]) setText(this[part], message[part]);
    sync(this.sliders, message.sliders, (s) => s.label, (s) => sliderView(s.label, outbox));
    sync(this.lists, message.lists, (list) => list.label, (list) => listView(list.label, outbox));
    // By position, so that a button whose label changes keeps the keyboard's focus.
    sync(this.buttons, message.buttons, (_, at) => at, () => buttonView(outbox, false));
    sync(this.tabs, message.tabs, (tab) => tab.label, () => buttonView(outbox, true));
    for (const [place, parent] of Object.entries(this.extras)) {
      const here = message.extras.filter((extra) => extra.place === place);
      sync(parent, here.map(({ name, message }) => ({ ...message, name })), (e) => e.name, (e) => extraViews.get(e.name)(outbox));
    }
    if (this.openTab !== (this.openTab = this.tabs.querySelector("[aria-selected=true]"))) this.centreTab();
    this.player.update(message.player);
    this.message = message;
    this.drawVerdict();
    this.root.dataset.drawn = true;
    // Last, because the charts take the room that the rest leaves.
    const panels = message.panels.map((panel) => ({ ...panel, ...shared(message) }));
    const makePanel = (panel) => (panel.figure ? new ChartView(outbox) : gridView());
    sync(this.panels, panels, (panel, at) => `${at} ${Boolean(panel.figure)}`, makePanel);
    [...this.panels.children].forEach((panel, at) => panel.classList.toggle("main", at === message.main_panel));
    this.panels.style.setProperty("--main-share", message.main_share);
    this.player.showFrame();
    this.root.dataset.answers = message.answers;
  }

  close() {
    this.observer.disconnect();
    this.player.stop();
    this.outbox.isClosed = true;
    this.outbox.close();
    for (const parent of Object.values(this.extras)) sync(parent, []);
    sync(this.panels, []);
    this.root.remove();
  }
}

// A module that failed to download is remembered by its address, so the second try has another.
const load = (name) => import(`./${name}.js`).catch(() => import(`./${name}.js?again`));
const isOlder = ({ desk, version }) => desk === newest?.desk && version < newest.version;
const shared = ({ parts, projector, dragging }) => ({ parts, projector, dragging });

export function draw({ parentElement, data, setTriggerValue }) {
  if (!stages.has(parentElement)) stages.set(parentElement, new StageView(parentElement));
  const stage = stages.get(parentElement);
  const message = JSON.parse(new TextDecoder().decode(data));
  stage.outbox.sendByStreamlit = setTriggerValue;
  socket.listen(message.desk, stage);
  stage.show(message);
}

export function close({ parentElement }) {
  stages.get(parentElement)?.close();
  stages.delete(parentElement);
}
