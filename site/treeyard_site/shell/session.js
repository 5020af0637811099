// One life of the Python worker, from its start to its death.
import { BokehDocument, loadBokeh } from "./document.js";
import { readPack, scriptUrl } from "./packs.js";
import { START_PARTS, showNotice } from "./status.js";
import { workerMain } from "./worker.js";

const LONG_SILENCE = 20_000;

export class Session {
  #worker;
  #downloads;
  #receive;
  #onStep;
  #document = new BokehDocument((patch) => this.#worker.postMessage({ type: "patch", patch }));
  #die;
  #inOrder = Promise.resolve();
  #stopped = false;
  #drawn = false;
  #overdue;
  #silence;
  #withdrawOffer;

  /** Resolves, to a sentence giving the cause, when the worker has died. */
  death = new Promise((resolve) => {
    this.#die = (cause) => (this.stop(), resolve(cause));
  });

  constructor({ downloads, receive, onStep }) {
    this.#downloads = downloads;
    this.#receive = receive;
    this.#onStep = onStep;
  }

  /** Resolves once the page has drawn; rejects with a message that can be shown. */
  async start(context) {
    const parts = START_PARTS.map((name) => this.#downloads.get(name));
    // A worker made from a blob inherits the page's security policy; one made from a URL would
    // be free to contact any site. It also needs no network.
    const source = `${readPack}\n${scriptUrl}\n(${workerMain})();`;
    this.#worker = new Worker(scriptUrl(source), { type: "module", name: "python" });
    this.#worker.onerror = (event) => this.#die(`Python stopped (${event.message ?? "no worker"}).`);
    this.#worker.onmessage = ({ data }) => this.#handle(data);
    this.#worker.postMessage({ type: "start", context });

    const drawn = new Promise((resolve) => {
      addEventListener("treeyard:drawn", resolve, { once: true });
    });
    const bokeh = this.#downloads.get("scripts").then(loadBokeh);
    this.#inOrder = bokeh.catch(() => {});
    const died = this.death.then((cause) => Promise.reject(new Error(cause)));
    await Promise.race([died, Promise.all([...parts, bokeh, drawn])]);
    this.#drawn = true;
  }

  send(kind, payload) {
    this.#worker.postMessage({ type: "message", kind, payload });
  }

  stop() {
    this.#stopped = true;
    clearTimeout(this.#silence);
    this.#worker?.terminate();
    this.#document.remove();
  }

  #handle(message) {
    switch (message.type) {
      case "step":
        return this.#onStep(message.step);
      case "need":
        return this.#supply(message.name);
      case "alive":
        // The worker holds this lock for life, so it is granted only if the browser ends it.
        return navigator.locks.request(message.lock, () => this.#die("Python was stopped."));
      case "pulse":
        return this.#notePulse();
      case "stderr":
        return this.#noteError(message.line);
      case "fatal":
        return this.#die(message.cause);
      case "message":
        return this.#receive(message.kind, message.payload);
      case "render":
        return this.#queue(() => this.#document.render(message.document));
      case "patch":
        return this.#queue(() => this.#document.apply(message.patch));
    }
  }

  /** A pulse comes every second unless Python is in one long calculation, which nothing else ends. */
  #notePulse() {
    clearTimeout(this.#silence);
    this.#withdrawOffer?.();
    this.#silence = setTimeout(() => {
      this.#withdrawOffer = showNotice("This is taking a long time.", {
        "Keep waiting": () => this.#notePulse(),
        "Stop it": () => this.#die("The calculation was stopped."),
      });
    }, LONG_SILENCE);
  }

  /** The page reports its own exceptions, unless one keeps it from drawing at all. */
  #noteError(line) {
    console.error(line);
    clearTimeout(this.#overdue);
    this.#overdue = setTimeout(() => {
      if (!this.#drawn) this.#die(`The playground could not open (${line}).`);
    }, LONG_SILENCE);
  }

  /** Drawing waits for Bokeh's scripts and for the drawing before it. */
  #queue(draw) {
    this.#inOrder = this.#inOrder
      .then(() => this.#stopped || draw())
      .catch((error) => {
        console.error(error);
        this.#die(`The page could not be drawn (${error.message}).`);
      });
  }

  async #supply(name) {
    const outcome = await this.#downloads.get(name).then(
      (blob) => ({ blob }),
      (error) => ({ failure: error.message }),
    );
    this.#worker.postMessage({ type: "part", name, ...outcome });
  }
}
