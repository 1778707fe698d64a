// One gesture is with the server at a time. While it is, a newer gesture on the same control
// replaces the waiting one, so a drag never falls behind the hand.
import { isOffline } from "./frame.js";
import * as socket from "./socket.js";

const PATIENCE_MS = 10000;
const REFRESH_MS = 200;

export class Outbox {
  waiting = [];
  sent = null;
  count = Date.now();

  constructor(onBusy, onLost) {
    Object.assign(this, { onBusy, onLost });
  }

  post(gesture) {
    const last = this.waiting.at(-1);
    const repeats = last && last.kind === gesture.kind && last.target === gesture.target;
    if (repeats && ["slide", "drag", "step"].includes(gesture.kind)) this.waiting.pop();
    this.waiting.push(gesture);
    // Long work that is waiting for its turn is dropped for whatever the student does next.
    if (!this.sent || (this.sent.kind === "continue" && this.bySocket)) this.next();
  }

  next() {
    this.close();
    this.sent = this.waiting.shift() ?? null;
    this.onBusy(Boolean(this.sent));
    if (!this.sent) return;
    Object.assign(this.sent, { number: ++this.count, page: this.page });
    this.isHeld = Boolean(this.sent.held);
    this.deliver(this.sent.kind !== "catch up");
  }

  // What is sent while the network is down is lost, so it goes again when that is back.
  deliver(trySocket) {
    this.close();
    const since = performance.now();
    let wasOffline = isOffline();
    this.bySocket = !wasOffline && trySocket && socket.send(this.sent);
    if (!wasOffline && !this.bySocket) this.sendByStreamlit("gesture", this.sent);
    this.timer = setInterval(() => {
      if (isOffline()) return void (wasOffline = true);
      if (wasOffline) return this.deliver(false);
      // A socket says when it has closed. Streamlit may lose a gesture and say nothing.
      if (this.bySocket || performance.now() - since < PATIENCE_MS) return;
      this.next();
      this.onLost();
    }, 500);
  }

  handedBack(number = this.sent?.number) {
    if (this.bySocket && this.sent?.number === number && this.sent) this.deliver(false);
  }

  // `then` is the gesture that the answer calls for, unless the student has made another.
  answered(number, then) {
    if (this.sent && this.sent.number !== number) return;
    if (then && !this.waiting.length) this.waiting.push(then);
    this.next();
  }

  // Asks for the stage again, a few times a second at most, and never ahead of the student.
  refresh() {
    this.refresher ??= setTimeout(() => {
      this.refresher = null;
      if (this.isClosed) return;
      if (this.sent) return this.refresh();
      this.refreshedAt = performance.now();
      this.post({ kind: "refresh", held: this.isHeld });
    }, this.sent ? REFRESH_MS : (this.refreshedAt ?? 0) + REFRESH_MS - performance.now());
  }

  holds(target) {
    return [this.sent, ...this.waiting].some((gesture) => gesture?.target === target);
  }

  close() {
    clearInterval(this.timer);
  }
}
