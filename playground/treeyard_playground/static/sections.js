// A panel's section that the user has just opened would otherwise unfold out of sight.
let opening = null;

document.addEventListener("click", ({ target }) => {
  opening = target.closest(".part > h3 > [aria-expanded=false]")?.closest(".part");
});

addEventListener("treeyard:drawn", () => {
  if (!opening?.querySelector("[aria-expanded=true]")) return;
  const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "auto" : "smooth";
  opening.scrollIntoView({ block: "nearest", behavior });
  opening = null;
});
