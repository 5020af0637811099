// The work that outlives a worker or a reload: the fragment, and what Python asks to keep.
import { forget, keep, recall } from "./vault.js";

/** Which of its parent's frames this is; several playgrounds in one tab share their storage. */
function framePosition() {
  const path = [];
  for (let frame = window; frame !== frame.parent; frame = frame.parent) {
    let index = 0;
    while (index < frame.parent.length && frame.parent[index] !== frame) index++;
    path.push(index);
  }
  return path.join(".");
}

export class TabStorage {
  fragment = location.hash.slice(1);
  #embedded = parent !== window;
  // Reloading a course page opens each frame at the fragment its author wrote. That fragment
  // therefore names the exercise, and the student's latest one has to be kept beside it.
  #exercise = this.#embedded ? (history.state?.exercise ?? this.fragment) : "";
  #prefix = JSON.stringify([location.pathname, framePosition(), this.#exercise]);
  #values = null;
  #isShown = true;
  #addressTimer;

  constructor() {
    if (!this.#embedded || this.fragment !== this.#exercise) return;
    try {
      this.setFragment(sessionStorage.getItem(`${this.#prefix}#`) ?? this.fragment);
    } catch {
      // Storage is blocked, so the exercise starts from its beginning.
    }
  }

  setFragment(fragment) {
    this.keepFragment(fragment);
    this.showFragment();
  }

  /** The address bar stays as it is until `showFragment`. */
  keepFragment(fragment) {
    [this.fragment, this.#isShown] = [fragment, false];
    try {
      if (this.#embedded) sessionStorage.setItem(`${this.#prefix}#`, fragment);
    } catch {
      // Storage is blocked or full; the work lasts until the page is reloaded.
    }
  }

  showFragment() {
    if (this.#isShown) return;
    clearTimeout(this.#addressTimer);
    const address = location.pathname + location.search + (this.fragment && `#${this.fragment}`);
    try {
      history.replaceState({ exercise: this.#exercise }, "", address);
    } catch {
      // Past a browser's limit on how often the address may change: Chrome ignores the call
      // and the others throw.
    }
    this.#isShown = new URL(address, location.href).hash === location.hash;
    if (!this.#isShown) this.#addressTimer = setTimeout(() => this.showFragment(), 1000);
  }

  /** Everything kept, by key. */
  async load() {
    this.#values ??= await recall(`${this.#prefix}/`);
    return Object.fromEntries(this.#values);
  }

  set(key, value) {
    if (value == null) {
      this.#values.delete(key);
      forget(`${this.#prefix}/${key}`);
    } else {
      this.#values.set(key, value);
      keep(`${this.#prefix}/${key}`, value);
    }
  }
}
