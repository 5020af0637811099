// While something is playing, the page holds a hidden button that takes the next step.
const PAUSE_BETWEEN_STEPS = 1100;

let timer = null;

addEventListener("treeyard:drawn", () => {
  if (!document.getElementById("autoplay")) {
    clearTimeout(timer);
    timer = null;
    return;
  }
  timer ??= setTimeout(() => {
    timer = null;
    document.getElementById("autoplay")?.click();
  }, PAUSE_BETWEEN_STEPS);
});
