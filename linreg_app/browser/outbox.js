// One gesture is with the server at a time. While it is, a newer gesture on the same control
// replaces the waiting one, so a drag never falls behind the hand.
const PATIENCE_MS = 10000;
const isOffline = () => document.querySelector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])");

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
    if (!this.sent) this.next();
  }

  next() {
    this.close();
    this.sent = this.waiting.shift() ?? null;
    this.onBusy(Boolean(this.sent));
    if (!this.sent) return;
    this.sent.number = ++this.count;
    this.deliver();
  }

  // What is sent while the network is down is lost, so it goes again when that is back.
  deliver() {
    const since = performance.now();
    let wasOffline = isOffline();
    if (!wasOffline) this.send("gesture", this.sent);
    this.timer = setInterval(() => {
      if (isOffline()) return void (wasOffline = true);
      if (!wasOffline && performance.now() - since < PATIENCE_MS) return;
      this.close();
      if (wasOffline) return this.deliver();
      this.next();
      this.onLost();
    }, 500);
  }

  answered(number) {
    if (this.sent?.number === number) this.next();
  }

  holds(target) {
    return [this.sent, ...this.waiting].some((gesture) => gesture?.target === target);
  }

  close() {
    clearInterval(this.timer);
  }
}
