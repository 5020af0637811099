// Puts Bokeh's plots in the places that the page leaves for them, and reports clicks and drags.
import { clamp } from "./camera.js";
import { currentDrag } from "./gestures.js";
import { showTip } from "./tips.js";

const PICKING_REACH = 28;
const TIP_REACH = 12;
const FINGER_SLOP = 8;

export class Plots {
  #channel;
  #component = null;
  #places = {};
  // Out of the document, where Bokeh does not lay them out.
  #spares = document.createElement("div");
  // Panel lays its children out when it is resized itself, but these are not inside it.
  #sizes = new ResizeObserver(() => this.#component.view.compute_layout());
  #unseen = new WeakSet();
  #sight = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      this.#unseen[isIntersecting ? "delete" : "add"](target);
    }
  });

  constructor(channel) {
    this.#channel = channel;
    document.addEventListener("click", (event) => this.#pick(event));
    document.addEventListener("pointerdown", (event) => this.#startDrag(event));
    for (const type of ["pointermove", "pointerdown"]) {
      document.addEventListener(type, (event) => this.#explain(event));
    }
    for (const type of ["scroll", "keydown"]) document.addEventListener(type, () => showTip(""), true);
    document.documentElement.addEventListener("mouseleave", () => showTip(""));
  }

  connect(component) {
    this.#component = component;
    component.model.get_child("plots");
    component.model.on("plots", () => this.show());
  }

  /** `places` gives each chart's position among the plots. */
  show(places = this.#places) {
    this.#places = places;
    const { model, view } = this.#component;
    const plots = model.get_child("plots");
    const spare = new Set(plots);
    for (const slot of document.querySelectorAll("[data-chart]")) {
      const plot = plots[places[slot.dataset.chart]];
      spare.delete(plot);
      if (!plot || plot.parentNode === slot) continue;
      slot.replaceChildren(plot);
      this.#sizes.unobserve(plot);
      this.#sizes.observe(plot);
      this.#sight.observe(plot);
    }
    this.#spares.append(...[...spare].filter((plot) => plot && plot.parentNode !== this.#spares));
    // Bokeh expects tools of its own: it would take a tab stop, and stop a finger from scrolling.
    for (const { canvas_view } of view.child_views) {
      canvas_view.events_el.removeAttribute("tabindex");
      Object.assign(canvas_view.events_el.style, { touchAction: "auto", cursor: "inherit" });
    }
  }

  /** The names of the charts that are scrolled out of sight. */
  get unseen() {
    const slots = [...document.querySelectorAll("[data-chart]")];
    return slots.filter((slot) => this.#unseen.has(slot.firstChild)).map((slot) => slot.dataset.chart);
  }

  /** The plot in a slot, and the pointer's place on its canvas. */
  #locate(slot, event) {
    const plot = this.#component?.view.child_views.find(({ el }) => el.parentNode === slot);
    if (!plot?.frame) return null;
    const { left, top } = plot.el.getBoundingClientRect();
    return { plot, x: event.clientX - left, y: event.clientY - top };
  }

  #pick(event) {
    const slot = event.target.closest("[data-pick]");
    const at = slot && this.#locate(slot, event);
    const id = at && nearestDot(at, "id", (value) => value >= 0, PICKING_REACH);
    if (Number.isInteger(id)) this.#channel.send(slot.dataset.pick, [id]);
  }

  #explain(event) {
    const slot = event.target.closest?.("[data-chart]");
    const at = slot && this.#locate(slot, event);
    showTip(at && (nearestDot(at, "tip", Boolean, TIP_REACH) ?? boxTip(at)), event);
  }

  #startDrag(press) {
    const slot = press.target.closest("[data-point]");
    if (!slot || press.button !== 0) return;
    const drag = currentDrag();
    const report = (event) => {
      const at = this.#locate(slot, event);
      if (!at) return;
      const { bbox, x_scale, y_scale } = at.plot.frame;
      const point = [
        x_scale.invert(clamp(at.x, bbox.left, bbox.right)),
        y_scale.invert(clamp(at.y, bbox.top, bbox.bottom)),
      ];
      this.#channel.send(slot.dataset.point, [point], { replaces: slot.id, drag });
    };
    const release = new AbortController();
    const on = (type, handle) => addEventListener(type, handle, { signal: release.signal });
    // A finger may be setting out to scroll the page, so it counts once it goes sideways or lifts.
    let counts = press.pointerType !== "touch";
    on("pointermove", (event) => {
      const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY].map(Math.abs);
      counts ||= dx > Math.max(dy, FINGER_SLOP);
      if (counts) report(event);
    });
    on("pointerup", (event) => counts || report(event));
    for (const type of ["pointerup", "pointercancel"]) on(type, () => release.abort());
    if (counts) report(press);
  }
}

function columnsOf(plot, layer) {
  const source = plot.model.renderers.find(({ name }) => name === layer)?.data_source;
  return (name) => (name === "tip" ? tipsOf(source?.tags) : source?.get_column(name)) ?? [];
}

const parsedTips = new WeakMap();

function tipsOf(tags) {
  if (tags?.length && !parsedTips.has(tags)) parsedTips.set(tags, JSON.parse(tags[0]));
  return parsedTips.get(tags);
}

/** That column's value for the nearest dot, within `reach` pixels, whose value `counts`. */
function nearestDot({ plot, x, y }, name, counts, reach) {
  const [xs, ys, values] = ["x", "y", name].map(columnsOf(plot, "dots"));
  const { x_scale, y_scale } = plot.frame;
  let nearest;
  values.forEach((value, i) => {
    if (!counts(value)) return;
    const distance = Math.hypot(x_scale.compute(xs[i]) - x, y_scale.compute(ys[i]) - y);
    if (distance <= reach) [nearest, reach] = [value, distance];
  });
  return nearest;
}

function boxTip({ plot, x, y }) {
  const names = ["left", "right", "bottom", "top", "tip"];
  const [left, right, bottom, top, tips] = names.map(columnsOf(plot, "boxes"));
  const [across, up] = [plot.frame.x_scale.invert(x), plot.frame.y_scale.invert(y)];
  const between = (value, a, b) => (value - a) * (value - b) <= 0;
  return tips.findLast(
    (tip, i) => tip && between(across, left[i], right[i]) && between(up, bottom[i], top[i]),
  );
}
