// Lists what sticks out of the window, text that is cut off, broken or on other text, and holes.
() => {
  const root = document.querySelector("dialog[open]") ?? document.getElementById("page");
  const faults = [];
  const width = document.documentElement.clientWidth;
  if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");

  /** Where a box is on the page, less what scrolling hides; null if it is meant to be unseen. */
  function seenPart(box, element, words) {
    let { left, right, top, bottom } = box;
    let layer = null;
    let scrolls = false;
    for (let above = element; above !== root.parentElement; above = above.parentElement) {
      const style = getComputedStyle(above);
      if (style.clipPath === "inset(50%)") return null;
      if (["fixed", "sticky"].includes(style.position)) layer ??= above;
      if (style.overflowX === "visible" && style.overflowY === "visible") continue;
      const edge = above.getBoundingClientRect();
      scrolls ||= style.overflowX === "auto" && !above.matches(".side-body, .dialog-body, .lesson-body, .tabs");
      if (!scrolls && (left < edge.left - 1 || right > edge.right + 1)) faults.push(`cut off: ${words}`);
      [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
      [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
      if (left >= right || top >= bottom) return null;
    }
    const card = element.closest(".card")?.getBoundingClientRect();
    if (card?.width && right > card.right + 1) faults.push(`outside its card: ${words}`);
    return { left, right, top, bottom, layer, words };
  }

  const isShown = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const parts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = walker.nextNode()); ) {
    const [element, words] = [text.parentElement, text.data.trim()];
    if (!words || element.closest("svg, select, textarea, .equation") || !isShown(element)) continue;
    const range = document.createRange();
    for (const { 0: word, index } of text.data.matchAll(/[\p{L}\d]{2,}/gu)) {
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (range.getClientRects().length > 1 && seenPart(range.getClientRects()[0], element, word)) {
        faults.push(`broken across lines: ${word}`);
      }
    }
    range.selectNode(text);
    for (const line of range.getClientRects()) {
      // A line's box is taller than its letters.
      const slack = line.height / 4;
      const letters = { left: line.left, right: line.right, top: line.top + slack, bottom: line.bottom - slack };
      parts.push(seenPart(letters, element, words));
    }
  }
  const pen = document.createElement("canvas").getContext("2d");
  for (const input of [...root.querySelectorAll("select, input:not([type=radio])")].filter(isShown)) {
    parts.push(seenPart(input.getBoundingClientRect(), input, `#${input.id}`));
    const typed = input.matches("[type=text], [type=number], [type=search]") && (input.value || input.placeholder);
    const words = input.selectedOptions?.[0]?.text ?? typed;
    const style = getComputedStyle(input);
    pen.font = style.font;
    const room = input.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
    if (words && pen.measureText(words).width > room + 1) faults.push(`too narrow for “${words}”: #${input.id}`);
  }

  const seen = parts.filter(Boolean);
  seen.forEach((a, index) => {
    for (const b of seen.slice(0, index)) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (a.layer === b.layer && across > 1 && down > 1) faults.push(`${a.words} overlaps ${b.words}`);
    }
  });

  for (const grid of root.querySelectorAll(".figures")) {
    const cards = [...grid.querySelectorAll(":scope > .card")].map((card) => [card.id, card.getBoundingClientRect()]);
    for (const [id, { top }] of cards) {
      const end = Math.max(...cards.filter(([, box]) => box.top === top).map(([, box]) => box.right));
      if (end < grid.getBoundingClientRect().right - 1) faults.push(`a hole beside #${id}`);
    }
  }
  return [...new Set(faults)];
}
