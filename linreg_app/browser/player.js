// Plays the frames that Python sent. It asks the server for nothing until it is paused.
import { watchRange } from "./controls.js";
import { element, setText } from "./dom.js";

const FRAMES_A_SECOND = 10;
const SPEEDS = [0.2, 0.5, 1, 2, 6];
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class PlayerView {
  frame = null; // null shows the finished run
  playing = null;

  constructor(parent, outbox, onFrame) {
    Object.assign(this, { outbox, onFrame });
    const root = (this.root = element("div", "player", parent, { role: "group" }));
    root.ariaLabel = "Playback";
    const button = (text, name, action) => {
      const node = element("button", "", root, { "aria-label": name, title: name });
      return Object.assign(node, { textContent: text, onclick: action });
    };
    this.toggle = button("Play", "Play", () => (this.playing ? this.pause() : this.play()));
    this.toggle.className = "play";
    button("−1", "Step back", () => this.step(-1));
    button("+1", "Step forward", () => this.step(1));
    button("End", "End: show the finished run", () => this.ask(null));
    this.scrubber = element("input", "", root, { type: "range", min: 0, "aria-label": "Playhead" });
    this.isHeld = watchRange(this.scrubber, (held) => {
      this.stop();
      this.frame = this.scrubber.valueAsNumber;
      this.showFrame();
      if (!held) this.pause();
    });
    this.speed = element("select", "", root, { "aria-label": "Speed" });
    for (const speed of SPEEDS) this.speed.add(new Option(`${speed}×`, speed, false, speed === 1));
    this.readout = element("span", "readout", root);
  }

  update(player) {
    this.root.hidden = !player;
    const run = player && `${player.readouts.at(-1)} ${player.readouts[1]}`;
    // A redraw of the same run, in another theme or with another tab open, plays on.
    if (run !== this.run) this.stop();
    Object.assign(this, { run, player });
    if (!player) this.frame = null;
    if (this.wantsToPlay && !this.outbox.sent) {
      [this.wantsToPlay, this.frame] = [false, null];
      if (player) this.play();
    }
    if (!player || this.playing || this.isHeld() || this.outbox.holds("player")) return;
    this.epoch = player.paused_at;
    const frame = player.epochs.indexOf(player.paused_at);
    this.frame = frame < 0 ? null : frame;
  }

  showFrame() {
    this.onFrame(this.frame);
    if (!this.player?.epochs.length) return;
    const last = this.player.epochs.length - 1;
    const frame = Math.min(this.frame ?? last, last);
    this.scrubber.max = last;
    this.scrubber.value = frame;
    this.scrubber.setAttribute("aria-valuetext", `Epoch ${this.player.epochs[frame]}`);
    setText(this.readout, `Epoch ${this.player.epochs[frame].toLocaleString("en")} · ${this.player.readouts[frame]}`);
  }

  play() {
    // A value that was typed just before is on its way, and its run is the one to play.
    if (this.outbox.sent && !this.outbox.holds("player")) return void (this.wantsToPlay = true);
    const last = this.player.epochs.length - 1;
    if (last < 0) return;
    let position = this.frame === null || this.frame >= last ? 0 : this.frame;
    let before = null;
    let shownAt = -Infinity;
    const tick = (now) => {
      position += ((now - (before ?? now)) / 1000) * FRAMES_A_SECOND * this.speed.value;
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
    this.playing = null;
    this.label("Play");
  }

  label(text) {
    this.toggle.textContent = this.toggle.ariaLabel = this.toggle.title = text;
  }

  pause() {
    this.ask(this.player.epochs[this.frame ?? 0]);
  }

  step(by) {
    const { epochs } = this.player;
    const last = epochs.at(-1);
    const from = this.playing ? epochs[this.frame ?? 0] : this.epoch;
    const fromTheEnd = by > 0 ? 0 : last - 1;
    this.ask(Math.max(0, Math.min(last, from === null ? fromTheEnd : from + by)));
  }

  ask(epoch) {
    this.stop();
    this.epoch = epoch;
    this.outbox.post({ kind: "step", target: "player", epoch });
  }
}
