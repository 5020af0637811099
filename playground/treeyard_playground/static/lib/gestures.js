// Reports what the user does to any element that Python gave a call.
const COPIED_FOR = 3000;

let drags = 0;

/** A number shared by all the gestures of one drag, which makes them one step to undo. */
export const currentDrag = () => drags;

function valueOf(input) {
  if (input.type === "checkbox") return String(input.checked);
  return input.dataset.stops ? JSON.parse(input.dataset.stops)[input.value] : input.value;
}

export function watchGestures(channel) {
  const on = (type, handle) => document.addEventListener(type, handle);

  on("click", ({ target }) => {
    const copier = target.closest("[data-copy]");
    if (copier) copy(copier);
    const element = target.closest("[data-do], input, select, textarea, label");
    if (!element?.matches("[data-do]:not(input, select, textarea, form)")) return;
    channel.send(element.dataset.do);
    if (element.dataset.reveal) reveal(element.dataset.reveal);
  });

  on("input", ({ target }) => {
    target.isBeingEdited = target.matches("textarea, [type=text], [type=number], [type=range]");
    if (target.type !== "range" || !target.dataset.do) return;
    channel.send(target.dataset.do, [valueOf(target)], { replaces: target.dataset.do, drag: drags });
  });

  on("change", ({ target }) => {
    // A field of a form keeps what was typed until the form is sent.
    if (target.dataset.do || !target.form) target.isBeingEdited = false;
    if (target.type === "range") letGo(target);
    else if (target.dataset.do) channel.send(target.dataset.do, [valueOf(target)]);
  });

  // A slider dragged back to where it began fires no change.
  on("pointerup", ({ target }) => target.type === "range" && setTimeout(letGo, 0, target));

  function letGo(slider) {
    drags++;
    slider.isBeingEdited = false;
    if (channel.isSettled) slider.value = slider.defaultValue;
  }

  on("submit", (event) => {
    event.preventDefault();
    send(event.target);
  });

  // Sandboxed frames may forbid submitting, so forms are sent from their button and Enter key.
  on("click", (event) => {
    const form = event.target.closest("button[type=submit]")?.form;
    if (!form) return;
    event.preventDefault();
    send(form);
  });

  function send(form) {
    for (const field of form.elements) field.isBeingEdited = false;
    channel.send(form.dataset.do, [Object.fromEntries(new FormData(form))]);
  }

  on("pointerdown", () => drags++);
}

/** On a narrow page, what a button opens may be below the window. */
function reveal(selector) {
  const scroll = () => document.querySelector(selector)?.scrollIntoView({ block: "nearest" });
  addEventListener("treeyard:drawn", scroll, { once: true });
}

/** Copy the text box that a button names. It is left selected, in case copying is blocked. */
function copy(button) {
  const box = document.getElementById(button.dataset.copy);
  box.select();
  const label = button.querySelector(".text");
  const usual = (label.usual ??= label.textContent);
  label.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  setTimeout(() => (label.textContent = usual), COPIED_FOR);
}
