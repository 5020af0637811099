// Pointer and keyboard handling for tree diagrams.
import { Camera } from "./camera.js";

const DRAG_STARTS = 5;
const ZOOM_STEP = 1.4;
const KEY_STEP = 80;
// Milliseconds, so that a pointer on its way elsewhere previews nothing.
const HOVER_DELAY = 40;
const ARROWS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const diagrams = new WeakMap();
let channel;

export function watchDiagrams(gestures) {
  channel = gestures;
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-camera]");
    if (!button) return;
    const { camera } = diagrams.get(button.closest(".diagram").querySelector(".diagram-window"));
    const move = button.dataset.camera;
    if (move === "fit") camera.fit(true);
    else camera.zoomBy(move === "plus" ? ZOOM_STEP : 1 / ZOOM_STEP);
  });
}

/** Bring every diagram up to date with its drawing; with its selection too, if `settled`. */
export function showDiagrams(settled) {
  for (const element of document.querySelectorAll(".diagram-window")) {
    if (!diagrams.has(element)) diagrams.set(element, new Diagram(element));
    diagrams.get(element).show(settled);
  }
}

class Diagram {
  #element;
  #svg = null;
  #subject = null;
  #selected = null;
  #lit = null;
  #chosenByHand = false;
  #anchor = null;
  #pointers = new Map();
  #dragged = false;
  #hovered = null;
  #hoverTimer;

  constructor(element) {
    this.#element = element;
    this.camera = new Camera(element);
    const on = (type, handle, options) => element.addEventListener(type, handle.bind(this), options);
    on("click", this.#click);
    on("keydown", this.#key);
    on("wheel", this.#wheel, { passive: false });
    on("pointerdown", this.#press);
    on("pointermove", this.#move);
    on("pointerup", this.#release);
    on("pointercancel", this.#release);
    on("pointerover", this.#hover);
    on("pointerleave", this.#hover);
  }

  show(settled) {
    const { subject, selected, lit } = this.#element.dataset;
    const svg = this.#element.querySelector("svg");
    const redrawn = svg !== this.#svg || this.#element.isRedrawn;
    if (subject !== this.#subject) {
      [this.#subject, this.#chosenByHand] = [subject, false];
      this.camera.fit();
    }
    if (redrawn) {
      this.#svg = svg;
      this.camera.refresh();
      this.#holdAnchor();
    }
    const path = settled && selected !== undefined ? selected : (this.#selected ?? "");
    const moved = path !== this.#selected;
    if (redrawn || moved) this.#mark(path);
    if (redrawn || lit !== this.#lit) this.#light(lit);
    if (moved && this.#selected) this.camera.reveal(this.#nearest(path));
    if (this.#element.wantsFocus) this.#nearest(path).focus({ preventScroll: true });
    Object.assign(this.#element, { wantsFocus: false, isRedrawn: false });
  }

  #node(path) {
    return this.#svg.querySelector(`.tree-node[data-path="${path}"]`);
  }

  /** The node at `path`, or its closest ancestor that is drawn. */
  #nearest(path) {
    const node = lineage(path).reverse().reduce((found, step) => found ?? this.#node(step), null);
    return node ?? this.#svg.querySelector(".tree-node");
  }

  #mark(path) {
    this.#selected = path;
    for (const old of this.#svg.querySelectorAll("[tabindex='0']")) {
      old.setAttribute("tabindex", "-1");
      old.removeAttribute("aria-selected");
    }
    for (const old of this.#svg.querySelectorAll(".on-path")) old.classList.remove("on-path");
    const node = this.#nearest(path);
    node.setAttribute("tabindex", "0");
    if (this.#element.dataset.selected === undefined) return;
    node.setAttribute("aria-selected", "true");
    for (const step of lineage(node.dataset.path)) {
      this.#svg.querySelector(`[data-branch="${step}"]`)?.classList.add("on-path");
    }
  }

  #light(lit) {
    this.#lit = lit;
    const paths = new Set(JSON.parse(lit));
    this.#svg.classList.toggle("tracing", paths.size > 0);
    for (const part of this.#svg.querySelectorAll(paths.size ? "[data-path], [data-branch]" : ".lit")) {
      part.classList.toggle("lit", paths.has(part.dataset.path ?? part.dataset.branch));
    }
  }

  #select(node) {
    const { path } = node.dataset;
    const call = this.#element.dataset.select;
    if (call) channel.send(call, [path], { replaces: call });
    this.#mark(path);
    this.#chosenByHand = true;
    node.focus({ preventScroll: true });
  }

  #toggle(node) {
    const { path } = node.dataset;
    channel.send(this.#element.dataset.toggle, [path]);
    this.#anchor = { path, ...this.camera.place(node) };
    this.#mark(path);
    node.focus({ preventScroll: true });
  }

  /** In a tree too large to see whole, the node just cut or restored stays where it was. */
  #holdAnchor() {
    const [before, node] = [this.#anchor, this.#anchor && this.#node(this.#anchor.path)];
    this.#anchor = null;
    if (!node || this.camera.seesAll) return;
    const now = this.camera.place(node);
    this.camera.moveBy(before.x + before.width / 2 - now.x - now.width / 2, before.y - now.y);
  }

  #canToggle(node) {
    return this.#element.dataset.toggle && node.querySelector(".node-handle");
  }

  #click(event) {
    const { target } = event;
    const node = target.closest(".tree-node");
    if (this.#dragged && event.detail) return;
    if (!node) return this.camera.approach(...this.#pointIn(event));
    const { open } = this.#element.dataset;
    if (open && node.matches(".folded") && !target.closest(".node-handle")) {
      return channel.send(open, [node.dataset.path]);
    }
    const again = this.#chosenByHand && node.dataset.path === this.#selected;
    if (this.#canToggle(node) && (again || target.closest(".node-handle"))) this.#toggle(node);
    else this.#select(node);
  }

  #key(event) {
    const node = event.target.closest(".tree-node");
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const beyond = this.#beyond(node, event.key);
    if (arrow && event.shiftKey) {
      this.camera.moveBy(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    } else if (beyond !== undefined) {
      channel.send(this.#element.dataset.open, [beyond]);
    } else if (arrow || event.key === "Home") {
      const next = this.#neighbour(node, event.key) ?? node;
      const { x, y } = this.camera.place(next);
      this.#select(next);
      this.camera.approach(x, y);
      this.camera.reveal(next);
    } else if (event.key === "Enter" || event.key === " ") {
      if (this.#canToggle(node)) this.#toggle(node);
    } else return;
    event.preventDefault();
  }

  /** The branch to draw instead, when a key leads out of what is drawn. */
  #beyond(node, key) {
    if (!this.#element.dataset.open) return undefined;
    const { path } = node.dataset;
    const top = this.#svg.querySelector(".tree-node");
    if (key === "ArrowDown" && node.matches(".folded")) return path;
    if (key === "ArrowUp" && node === top) return lineage(path).at(-2);
    return key === "Home" && top.dataset.path ? "" : undefined;
  }

  #neighbour(node, key) {
    const { path } = node.dataset;
    if (key === "Home") return this.#svg.querySelector(".tree-node");
    if (key === "ArrowUp") return this.#node(lineage(path).at(-2));
    if (key === "ArrowDown") return this.#node(path ? `${path}.0` : "0");
    const level = [...this.#svg.querySelectorAll(`[aria-level="${node.getAttribute("aria-level")}"]`)];
    return level[level.indexOf(node) + (key === "ArrowLeft" ? -1 : 1)];
  }

  #pointIn(event) {
    const { left, top } = this.#element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** Pinching or Ctrl zooms. Plain scrolling moves the tree until its edge, and then the page. */
  #wheel(event) {
    const { camera } = this;
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
    const [x, y, zooms] = [camera.x, camera.y, event.ctrlKey || event.metaKey];
    const pinch = Math.max(-40, Math.min(event.deltaY * unit, 40));
    if (zooms) camera.zoomBy(Math.exp(-pinch / 120), ...this.#pointIn(event));
    else camera.moveBy(-event.deltaX * unit, -event.deltaY * unit);
    if (zooms || camera.x !== x || camera.y !== y) event.preventDefault();
  }

  #press(event) {
    if (event.button !== 0) return;
    if (event.isPrimary) this.#pointers.clear();
    this.#pointers.set(event.pointerId, this.#pointIn(event));
    this.#dragged = false;
  }

  #move(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from || !event.buttons) return;
    const to = this.#pointIn(event);
    if (!this.#dragged && distance(from, to) < DRAG_STARTS) return;
    this.#dragged = true;
    this.#element.setPointerCapture(event.pointerId);
    this.#pointers.set(event.pointerId, to);
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) this.camera.zoomBy(distance(to, other) / distance(from, other), ...other);
    else this.camera.moveBy(to[0] - from[0], to[1] - from[1]);
  }

  #release(event) {
    this.#pointers.delete(event.pointerId);
  }

  #hover(event) {
    const call = this.#element.dataset.nodeHover;
    const node = event.type === "pointerover" ? event.target.closest(".tree-node") : null;
    const path = node?.dataset.path ?? null;
    clearTimeout(this.#hoverTimer);
    if (!call || event.pointerType === "touch" || path === this.#hovered) return;
    this.#hoverTimer = setTimeout(() => {
      this.#hovered = path;
      channel.send(call, [path], { replaces: call, quiet: true });
    }, HOVER_DELAY);
  }
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]) || 1;

/** The paths from the root down to `path`. */
function lineage(path) {
  const steps = path ? path.split(".") : [];
  return ["", ...steps.map((_, last) => steps.slice(0, last + 1).join("."))];
}
