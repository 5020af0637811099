// Makes the document match new HTML in place, so that focus, scrolling and drags survive.
const template = document.createElement("template");
const KEPT = "[data-chart], [data-keep]";
// Markup that Python names by number: see toolkit/pieces.py. An element's `piece` is what it holds.
const known = [];
let settled = true;

/** Inputs take Python's values only once it has `seenEverything` that the user did. */
export function patchPage({ html, first, pieces }, seenEverything) {
  settled = seenEverything;
  known.length = first;
  for (const markup of pieces) known.push({ markup });
  const focused = document.activeElement;
  const around = focused?.closest("[id]:not(#page)")?.parentElement?.closest("[id]");
  template.innerHTML = html;
  patchElement(document.getElementById("page"), template.content.firstElementChild);
  if (focused !== document.body && document.activeElement === document.body) {
    refocus(focused, around);
  }
}

/** The focused element has moved or gone; keep the keyboard near where it was. */
function refocus(focused, around) {
  const same = focused.isConnected ? focused : document.getElementById(focused.id);
  const nearby = around?.isConnected && around.querySelector("[tabindex='0'], button:enabled");
  (same || nearby || null)?.focus({ preventScroll: true });
}

function patchElement(old, fresh) {
  // The browser compares whole subtrees far faster than a script can walk them.
  if (old.isEqualNode(fresh)) return patchValuesIn(old);
  patchAttributes(old, fresh);
  if (old.matches(KEPT)) return;
  if (!takesContent(old, fresh)) return old.matches(".diagram-window") || patchValuesIn(old);
  if (old.matches(".diagram-window")) return patchDrawing(old, fresh);
  patchChildren(old, fresh, patchElement);
  if (settled) patchValue(old);
}

function patchValuesIn(old) {
  if (!settled) return;
  for (const control of [old, ...old.querySelectorAll("input, select, textarea")]) {
    if (!control.closest(KEPT)) patchValue(control);
  }
}

function pieceNamedIn({ firstChild }) {
  return firstChild?.nodeType === Node.COMMENT_NODE ? known[firstChild.data.slice(1)] : undefined;
}

/** False if `old` holds the piece that `fresh` names. Otherwise `fresh` is given that markup. */
function takesContent(old, fresh) {
  const piece = pieceNamedIn(fresh);
  if (piece && piece === old.piece) return false;
  old.piece = piece;
  if (piece) fresh.innerHTML = piece.markup;
  return true;
}

/** A new node, with markup in place of the number of every piece in it. */
function filled(fresh) {
  const walker = document.createTreeWalker(fresh, NodeFilter.SHOW_COMMENT);
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentNode;
    takesContent(holder, holder);
    walker.currentNode = holder;
  }
  return fresh;
}

/** Styling and laying out new SVG text is slow, so nodes that only move keep their elements. */
function patchDrawing(old, fresh) {
  const hadFocus = old.contains(document.activeElement);
  const [svg, freshSvg] = [old.firstElementChild, fresh.firstElementChild];
  // These are the camera's.
  for (const name of ["class", "style"]) {
    if (svg?.hasAttribute(name)) freshSvg.setAttribute(name, svg.getAttribute(name));
  }
  patchChildren(old, fresh, patchShape);
  Object.assign(old, { wantsFocus: hadFocus, isRedrawn: true });
}

function patchShape(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  patchAttributes(old, fresh);
  if (takesContent(old, fresh) && !old.isEqualNode(fresh)) patchChildren(old, fresh, patchShape);
}

// The user, or the browser, decides whether these are open.
const isOwn = (element, name) => name === "open" && element.matches("details, dialog");

function patchAttributes(old, fresh) {
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) !== value && !isOwn(old, name)) old.setAttribute(name, value);
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !isOwn(old, name)) old.removeAttribute(name);
  }
}

function patchValue(old) {
  if (old instanceof HTMLSelectElement) {
    const wanted = old.querySelector("option[selected]");
    if (wanted && !wanted.selected) wanted.selected = true;
  } else if (old instanceof HTMLInputElement && /checkbox|radio/.test(old.type)) {
    old.checked = old.defaultChecked;
  } else if (old instanceof HTMLInputElement || old instanceof HTMLTextAreaElement) {
    if (!old.isBeingEdited && old.value !== old.defaultValue) old.value = old.defaultValue;
  }
}

function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  if (node.localName !== "g") return node.id || node.getAttribute("data-field") || "";
  const path = node.getAttribute("data-path") ?? node.getAttribute("data-branch");
  return path === null ? node.id : `.${path}`;
}

function patchChildren(parent, freshParent, patch) {
  const freshChildren = [...freshParent.childNodes];
  const wanted = new Set(freshChildren.map(keyOf));
  const keyed = new Map();
  for (const child of [...parent.childNodes]) {
    const key = keyOf(child);
    if (key && wanted.has(key)) keyed.set(key, child);
    else if (key) child.remove();
  }
  let next = parent.firstChild;
  for (const fresh of freshChildren) {
    const key = keyOf(fresh);
    // Step over what no longer belongs rather than move a keyed element, which would blur it.
    while (key && keyed.has(key) && next && !keyOf(next)) {
      const stale = next;
      next = next.nextSibling;
      stale.remove();
    }
    const old = key ? keyed.get(key) : next && !keyOf(next) ? next : null;
    keyed.delete(key);
    if (!old || old.nodeName !== fresh.nodeName || old.type !== fresh.type) {
      parent.insertBefore(filled(fresh), next);
      if (old && old === next) next = next.nextSibling;
      old?.remove();
      continue;
    }
    if (old === next) next = next.nextSibling;
    else parent.insertBefore(old, next);
    if (old.nodeType === Node.ELEMENT_NODE) patch(old, fresh);
    else if (old.data !== fresh.data) old.data = fresh.data;
  }
  while (next) {
    const stale = next;
    next = next.nextSibling;
    stale.remove();
  }
}
