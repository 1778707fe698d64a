// Plays the frames that Python sent. It asks the server for nothing until it is paused.
import { watchRange } from "./controls.js";
import { element } from "./dom.js";

const FRAMES_A_SECOND = 10;
// On arrival the start stands for a moment, and the first, long steps go by slowly enough to see.
const arrivalPace = (position, last) => Math.min(0.2 + position / 8, Math.max(1.5, last / 35));
const SPEEDS = [0.2, 0.5, 1, 2, 6];
const WHOLE = new Intl.NumberFormat("en");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const longer = (one, other) => (other.length > one.length ? other : one);

export class PlayerView {
  frame = null; // null shows the finished run
  playing = null;

  constructor(parent, outbox, onFrame) {
    Object.assign(this, { outbox, onFrame });
    const root = (this.root = element("div", "player", parent, { role: "group" }));
    root.ariaLabel = "Playback";
    // Each name holds the button's text, which is what a voice control's user says.
    const button = (text, name, action) => {
      const node = element("button", "", root, { "aria-label": name, title: name });
      return Object.assign(node, { textContent: text, onclick: action });
    };
    this.toggle = button("Play", "Play", () => (this.playing ? this.pause() : this.play()));
    this.toggle.className = "play";
    button("−1", "−1: step back", () => this.step(-1));
    button("+1", "+1: step forward", () => this.step(1));
    button("End", "End: show the finished run", () => this.ask(null));
    this.scrubber = element("input", "", root, { type: "range", min: 0, "aria-label": "Playhead" });
    this.isHeld = watchRange(this.scrubber, (held) => {
      this.stop();
      this.frame = Math.min(this.scrubber.valueAsNumber, this.player.steps.length - 1);
      this.showFrame();
      if (!held) this.pause();
    });
    this.speed = element("select", "", root, { "aria-label": "Speed" });
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
    this.readout = element("span", "readout", root);
    this.numbers = element("span", "", this.readout).appendChild(new Text());
    // The run plays once on arrival, as soon as there is a chart to see it on.
    parent.addEventListener("drawn", () => this.isDue && this.play(true), { once: true });
  }

  update(player) {
    this.root.hidden = !player;
    const run = player && `${player.readouts.at(-1)} ${player.readouts[1]}`;
    // A class, because a :has() rule would restyle the page whenever any text changes.
    const stage = this.root.parentElement;
    stage.classList.toggle("crowded", Boolean(player && stage.querySelector(".slider:nth-child(3)")));
    // A redraw of the same run, in another theme or tab, plays on, unless it brings a new pause.
    const pause = player?.paused_at ?? null;
    const isNewPause = pause !== null && pause !== this.asked && !this.outbox.holds("player");
    if (run !== this.run || isNewPause) this.stop();
    if (this.player === undefined) this.isDue = player?.paused_at === null && !stillness.matches;
    Object.assign(this, { run, player });
    if (!player) this.frame = null;
    else this.readout.dataset.longest = player.steps.map((_, at) => this.told(at)).reduce(longer);
    if (this.wantsToPlay && !this.outbox.sent) {
      [this.wantsToPlay, this.frame] = [false, null];
      if (player) this.play();
    }
    if (!player || this.playing || this.isHeld() || this.outbox.holds("player")) return;
    this.asked = player.paused_at;
    const frame = player.steps.indexOf(player.paused_at);
    this.frame = frame < 0 ? null : frame;
  }

  told(frame) {
    const { step_name: name, steps, readouts, units } = this.player;
    return `${name} ${WHOLE.format(steps[frame])} · ${readouts[frame]}${units}`;
  }

  showFrame() {
    this.onFrame(this.frame);
    if (!this.player) return;
    const last = this.player.steps.length - 1;
    const frame = Math.min(this.frame ?? last, last);
    this.scrubber.max = last || 1;
    this.scrubber.value = last ? frame : 1;
    this.scrubber.setAttribute("aria-valuetext", `${this.player.step_name} ${this.player.steps[frame]}`);
    // A new text node would make the browser weigh every :has() rule again, in each frame.
    this.numbers.data = this.told(frame);
  }

  play(isArrival = false) {
    // A value that was typed just before is on its way, and its run is the one to play.
    if (this.outbox.sent && !this.outbox.holds("player")) return void (this.wantsToPlay = true);
    const last = this.player.steps.length - 1;
    let position = this.frame === null || this.frame >= last ? 0 : this.frame;
    let before = null;
    let shownAt = -Infinity;
    const tick = (now) => {
      // A page that is still loading draws late, and the frames wait for it.
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.1);
      position += seconds * FRAMES_A_SECOND * this.speed.value * (isArrival ? arrivalPace(position, last) : 1);
      before = now;
      if (position >= last + 1) return this.finish();
      this.playing = requestAnimationFrame(tick);
      // With reduced motion it is a slide show, of two pictures a second.
      if (stillness.matches && now - shownAt < 500) return;
      if (Math.floor(position) === this.frame) return;
      [this.frame, shownAt] = [Math.floor(position), now];
      this.showFrame();
    };
    this.playing = requestAnimationFrame(tick);
    this.label("Pause");
  }

  finish() {
    this.stop();
    this.frame = null;
    this.showFrame();
    // The arithmetic of an earlier pause must not stay under the finished run.
    if (this.player.paused_at !== null) this.ask(null);
  }

  stop() {
    cancelAnimationFrame(this.playing);
    [this.playing, this.isDue] = [null, false];
    this.label("Play");
  }

  label(text) {
    this.toggle.textContent = this.toggle.ariaLabel = this.toggle.title = text;
  }

  pause() {
    this.ask(this.player.steps[this.frame ?? 0]);
  }

  step(by) {
    const { steps } = this.player;
    const last = steps.at(-1);
    const from = this.playing ? steps[this.frame ?? 0] : this.asked;
    const fromTheEnd = by > 0 ? 0 : last - 1;
    this.ask(Math.max(0, Math.min(last, from === null ? fromTheEnd : from + by)));
  }

  ask(step) {
    this.stop();
    this.asked = step;
    this.outbox.post({ kind: "step", target: "player", step });
  }
}
