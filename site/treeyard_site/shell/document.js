// The browser's copy of the Bokeh document that Python holds in the worker.
import { readPack, scriptUrl } from "./packs.js";

/** Run Bokeh's and Panel's scripts, in order, unless an earlier session has. */
export async function loadBokeh(pack) {
  if (window.Bokeh) return;
  // Panel imports its components through es-module-shims, whose feature tests are inline scripts
  // that the security policy forbids. Finding this, it uses the browser's own import instead.
  window.importShim = Object.assign((url) => import(url), { addImportMap() {} });
  const loaded = [...(await readPack(pack)).values()].map((source) => {
    const script = document.createElement("script");
    script.src = scriptUrl(source);
    script.async = false;
    document.head.append(script);
    return new Promise((resolve) => script.addEventListener("load", resolve));
  });
  await Promise.all(loaded);
  Bokeh.set_log_level("warn");
}

export class BokehDocument {
  #send;
  #document = null;
  #views = null;

  constructor(send) {
    this.#send = send;
  }

  async render(json) {
    this.#document = Bokeh.require("document").Document.from_json(JSON.parse(json));
    // Listen before drawing: components may speak to Python as soon as they appear.
    this.#document.on_change((event) => {
      if (!event.sync) return; // It came from Python.
      // Bokeh counts the models it has received as new until it next makes a patch, and would
      // send them back whole, undoing whatever Python has changed in them since.
      this.#document.create_json_patch([]);
      const patch = this.#document.create_json_patch([event]);
      this.#send(JSON.stringify(patch, (_, value) => value?.to_base64?.() ?? value));
    });
    const box = document.getElementById("bokeh-roots");
    this.#views = await Bokeh.embed.add_document_standalone(this.#document, box);
  }

  apply(patch) {
    this.#document.apply_json_patch(JSON.parse(patch));
  }

  remove() {
    this.#send = () => {};
    this.#views?.clear();
    this.#views = null;
  }
}
