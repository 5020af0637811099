// Which part of a drawing is in its window, and how large.
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const PADDING = 3;
// Room to pan a large drawing clear of the window's edge.
const OVERSHOOT = 40;
const LARGEST_FIT = 1.35;
const LARGEST = 3;
const UNREADABLE = 0.45;
const READABLE = 0.85;
// Below this many of the screen's dots to a pixel, even a heading's letters are under four dots tall.
const ILLEGIBLE = 0.4;
// On a phone a small tree opens large enough to read, and a finger slides it along.
const PHONE = matchMedia("(max-width: 479px)");
const PHONE_SCALE = 0.8;
const MOST_SCREENS_ACROSS = 1.6;

export class Camera {
  #window;
  // Kept, because asking for the window's size in mid-patch would lay the page out twice.
  #width;
  #height;
  #isOnPhone;
  x = 0;
  y = 0;
  scale = 1;
  /** Until the user zooms or pans, the drawing is refitted as it or its window changes. */
  #follows = true;
  #wantsWhole = false;

  constructor(window) {
    this.#window = window;
    this.#measure();
    new ResizeObserver(() => {
      if (!window.isConnected) return;
      this.#measure();
      this.refresh();
    }).observe(window);
  }

  #measure() {
    ({ clientWidth: this.#width, clientHeight: this.#height } = this.#window);
    this.#isOnPhone = PHONE.matches;
  }

  get #svg() {
    return this.#window.querySelector("svg");
  }

  /** The scales at which the drawing fills the window's width, and its height. */
  get #room() {
    const { width, height } = this.#svg.viewBox.baseVal;
    return [(this.#width - 2 * PADDING) / width, (this.#height - 2 * PADDING) / height];
  }

  get #fittingScale() {
    return clamp(Math.min(...this.#room), 0.002, LARGEST_FIT * Math.max(1, this.#height / 620));
  }

  get #restingScale() {
    const [across, down] = this.#room;
    const larger = Math.min(PHONE_SCALE, down, MOST_SCREENS_ACROSS * across);
    const slides = this.#isOnPhone && !this.#wantsWhole && larger > UNREADABLE;
    return Math.max(this.#fittingScale, slides ? larger : 0);
  }

  /** Whether all of the drawing is in sight. */
  get seesAll() {
    return this.scale <= this.#fittingScale * 1.001;
  }

  refresh() {
    this.scale = this.#follows ? this.#restingScale : Math.max(this.scale, this.#fittingScale);
    if (this.#follows && !this.seesAll) {
      const top = this.place(this.#svg.querySelector(".tree-node"));
      this.x += (this.#width - top.width) / 2 - top.x;
    }
    this.#apply();
  }

  /** Go back to how a drawing opens or, if `whole`, show all of it however small that makes it. */
  fit(whole = false) {
    [this.#follows, this.#wantsWhole] = [true, whole];
    this.refresh();
  }

  moveBy(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.#follows &&= this.seesAll;
    this.#apply();
  }

  /** If the text is too small to read, zoom in about a point of the window until it is not. */
  approach(x, y) {
    if (this.scale < UNREADABLE) this.zoomBy(READABLE / this.scale, x, y);
  }

  /** Zoom about a point of the window, by default its middle. */
  zoomBy(factor, x = this.#width / 2, y = this.#height / 2) {
    const scale = clamp(this.scale * factor, this.#fittingScale, LARGEST);
    this.x = x - ((x - this.x) * scale) / this.scale;
    this.y = y - ((y - this.y) * scale) / this.scale;
    this.scale = scale;
    this.#follows = this.#wantsWhole = this.seesAll;
    this.#apply();
  }

  /** Where a node is in the window. */
  place(node) {
    const { x, y, width, height } = boxOf(node);
    const { scale } = this;
    return { x: this.x + x * scale, y: this.y + y * scale, width: width * scale, height: height * scale };
  }

  /** Move as little as brings a node into sight. */
  reveal(node) {
    const { x, y, width, height } = this.place(node);
    const shift = (start, size, room) => clamp(start, 40, Math.max(40, room - size - 40)) - start;
    const dx = shift(x, width, this.#width);
    const dy = shift(y, height, this.#height);
    if (dx || dy) this.moveBy(dx, dy);
  }

  #apply() {
    const { width, height } = this.#svg.viewBox.baseVal;
    // A drawing smaller than its window is centred, and a larger one cannot be lost off an edge.
    const hold = (start, size, room) =>
      size <= room - PADDING ? (room - size) / 2 : clamp(start, room - size - OVERSHOOT, PADDING);
    this.x = hold(this.x, width * this.scale, this.#width);
    this.y = hold(this.y, height * this.scale, this.#height);
    const { style, classList } = this.#svg;
    classList.add("placed");
    classList.toggle("distant", this.scale < UNREADABLE);
    classList.toggle("illegible", this.scale * devicePixelRatio < ILLEGIBLE);
    classList.toggle("pannable", !this.seesAll);
    classList.toggle("tall", this.scale > this.#room[1] * 1.001);
    style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
  }
}

function boxOf(node) {
  const box = node.querySelector(".node-box");
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => box[name].baseVal.value);
  const { e: left, f: top } = node.transform.baseVal.getItem(0).matrix;
  return { x: left + x, y: top + y, width, height };
}
