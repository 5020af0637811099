// Sends gestures one batch at a time, so that a burst of them ends in the state of the last.
const root = document.documentElement;
const darkness = matchMedia("(prefers-color-scheme: dark)");
// A page that is out of sight is never painted; this many milliseconds stand in for that.
const UNPAINTED = 200;

export class Channel {
  #draw;
  #unseenCharts;
  #model = null;
  #waiting = [];
  #sent = null;
  #batch = 0;

  /** `draw(message, settled)` is told whether the message has seen every gesture so far. */
  constructor(draw, unseenCharts) {
    this.#draw = draw;
    this.#unseenCharts = unseenCharts;
    darkness.addEventListener("change", () => this.#sent || this.#flush());
  }

  connect(model) {
    this.#model = model;
    model.on("msg:custom", (text) => model === this.#model && this.#receive(JSON.parse(text)));
    this.#flush();
  }

  /**
   * Make the call that Python wrote in an attribute, with more arguments if given.
   * A waiting gesture with the same `replaces` is dropped; a `quiet` one changes no work.
   */
  send(call, values = [], { replaces, drag, quiet = false } = {}) {
    if (replaces && this.#waiting.at(-1)?.replaces === replaces) this.#waiting.pop();
    this.#waiting.push({ call: [...JSON.parse(call), ...values], replaces, drag, quiet });
    if (!quiet && root.dataset.state === "ready") root.dataset.state = "busy";
    if (!this.#sent) this.#flush();
  }

  /** Whether Python has answered every gesture that matters. */
  get isSettled() {
    return [...(this.#sent ?? []), ...this.#waiting].every(({ quiet }) => quiet);
  }

  #flush() {
    if (!this.#model) return;
    this.#sent = this.#waiting.splice(0);
    const gestures = this.#sent.map(({ call, drag }) => ({ call, drag }));
    const screen = { dark: darkness.matches, unseen: this.#unseenCharts() };
    this.#model.send_msg(JSON.stringify({ gestures, batch: ++this.#batch, ...screen }));
  }

  /** A message is a drawing, unless it has no `html` and only places a new plot. */
  #receive(message) {
    const answered = message.batch === this.#batch ? this.#sent : null;
    if (answered) this.#sent = null;
    const settled = this.isSettled;
    // Python can work on the next batch while this one is drawn, and even if drawing it fails.
    if (answered && this.#waiting.length) this.#flush();
    this.#draw(message, settled);
    const isQuiet = answered?.length && answered.every(({ quiet }) => quiet);
    if (message.html === undefined || isQuiet) return;
    root.dataset.revision = Number(root.dataset.revision) + 1;
    root.dataset.state = "busy";
    dispatchEvent(new Event("treeyard:drawn"));
    this.#announcePaint(root.dataset.revision, message.working);
  }

  /** The shell then updates the address bar, which is slow enough to delay a paint. */
  async #announcePaint(revision, working) {
    await painted();
    const isLatest = root.dataset.revision === revision && root.dataset.state === "busy";
    if (isLatest && this.isSettled && !working) root.dataset.state = "ready";
    dispatchEvent(new Event("treeyard:painted"));
  }
}

function painted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, UNPAINTED);
  });
}
