// Makes gestures inside the page and times each to the paint that shows its answer.
(() => {
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));

  /** A task queued from an animation frame runs once that frame has been painted. */
  const painted = () =>
    new Promise((resolve) =>
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = resolve;
        port2.postMessage(null);
      }),
    );

  /** Each gesture comes at another moment of the display's cycle. */
  async function timed(turn, answered, gesture) {
    await sleep(40 + ((turn * 7) % 17));
    const answer = answered();
    const start = performance.now();
    gesture();
    await answer;
    await painted();
    return performance.now() - start;
  }

  const drawn = () =>
    new Promise((resolve) => addEventListener("treeyard:drawn", resolve, { once: true }));

  /** A preview changes no work, so it is no new revision of the page. */
  const previewed = () =>
    new Promise((resolve) => {
      const watcher = new MutationObserver(() => (watcher.disconnect(), resolve()));
      const changes = { subtree: true, childList: true, characterData: true };
      watcher.observe(document.getElementById("prune-readout"), changes);
    });

  async function idle() {
    while (document.documentElement.dataset.state !== "ready") await sleep(10);
  }

  /** Each kind finds its target, and returns the gesture that is timed. */
  const KINDS = {
    click: (targets, turn) => () => click(targets[(turn * 7 + 1) % targets.length]),
    hover: (targets, turn) => () => {
      const over = new PointerEvent("pointerover", { bubbles: true, pointerType: "mouse" });
      targets[(turn * 7 + 1) % targets.length].dispatchEvent(over);
    },
    slide: ([input], turn) => () => {
      const [min, step] = [Number(input.min), Number(input.step || 1)];
      const stops = Math.round((input.max - min) / step) + 1;
      const position = Math.round((input.value - min) / step);
      input.value = min + step * ((position + 1 + ((turn * 5) % (stops - 1))) % stops);
      input.dispatchEvent(new Event("input", { bubbles: true }));
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
    // A value never used before, so that no cached tree can answer.
    fresh: ([input], turn) => () => {
      input.value = (turn + 1) * 1e-9;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
  };

  window.timeGesture = async (kind, selector, turn) => {
    await idle();
    const answered = kind === "hover" ? previewed : drawn;
    return timed(turn, answered, KINDS[kind](all(selector), turn));
  };

  window.timeSlider = (turn) => {
    const [page] = Bokeh.documents;
    const [slider, echo] = page.roots().at(-1).children;
    const changed = () =>
      new Promise((resolve) => {
        const listen = ({ model, attr }) => {
          if (model !== echo || attr !== "text") return;
          page.remove_on_change(listen);
          resolve();
        };
        page.on_change(listen);
      });
    return timed(turn, changed, () => (slider.value += 1));
  };
})();
