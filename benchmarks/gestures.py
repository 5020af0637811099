"""Gestures on 2,000 rows, from the event to the paint, beside a bare Panel slider's round trip.

    python -m benchmarks.gestures [--turns N] [--only WORD]

The baseline is a slider that echoes its value to a pane, in the same shell and browser. It runs
between the gestures, so that noise hits both alike. Each gesture starts once background work has
finished, and its first use, which imports code and builds charts, is not counted.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.startup import build_stock_site
from e2e.browser import PATIENCE, Playground, chromium
from treeyard_site.build import build_site
from treeyard_site.server import serving

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
WARM_UP = 3
# Gestures that have no target are made this many times less often.
FEWER = 4
TREES = {"depth 5": "max_depth=5", "fully grown": "max_depth=none"}

BARE_APP = b"""
import panel as pn

def create_app(host):
    slider, echo = pn.widgets.IntSlider(end=100_000), pn.pane.HTML("0")
    slider.param.watch(lambda event: setattr(echo, "object", str(event.new)), "value")
    return pn.Column(slider, echo)
"""
SHOW_BARE_APP = """
document.getElementById("page").remove();
document.getElementById("bokeh-roots").style.cssText = "position:static;width:auto;height:auto";
"""


class Gesture(NamedTuple):
    """`kind` names a gesture of gestures.js on `target`; `before` is an untimed one made first."""

    name: str
    kind: str
    target: str
    link: str = ""
    limit: int | None = None
    before: tuple[str, str] | None = None


NODE = ".tree-node:not([aria-selected=true]) .node-box"
LIGHT_VIEWS = ":is(#tab-tree, #tab-data, #tab-export):not([aria-current])"
SLIDE_PRUNING = ("slide", "#prune-slider")
GESTURES = (
    Gesture("Select a node", "click", NODE, limit=3),
    Gesture("Prune: slider", *SLIDE_PRUNING, limit=3),
    Gesture("Prune: cut or restore a node", "click", ".node-handle", limit=3),
    Gesture("Undo", "click", "#undo", limit=3, before=SLIDE_PRUNING),
    Gesture("Regrow", "fresh", "#set-min_impurity_decrease", "panel=settings", limit=6),
    Gesture("Move the cut-off", "slide", "#set-cutoff", "view=assess&test_share=0.3", limit=3),
    Gesture("Hover to preview a cut, 40 ms wait included", "hover", ".node-handle"),
    Gesture("Move a threshold", "slide", "#cut-slider", "panel=build"),
    Gesture("Split by hand", "click", "#use-split", "panel=build", before=("slide", "#cut-slider")),
    Gesture("Greedy step", "click", "#step", 'panel=build&edits=[{"action":"clear"}]'),
    Gesture("Select, all details open", "click", NODE, "open=cut,arithmetic,criteria,rows"),
    Gesture("Select, on the map", "click", NODE, "panel=map"),
    Gesture("Change a what-if value", "fresh", ".case input", "panel=map&open=what_if"),
    Gesture("Switch panel", "click", ".side .tab:not([aria-current])"),
    # The other views fit ensembles, which benchmarks.comparison times.
    Gesture("Switch view: Tree, Data, Export", "click", LIGHT_VIEWS),
)


def table(n_rows: int = 2000, n_inputs: int = 12) -> str:
    """Two classes that depend on five of the inputs, with noise. All the rows train."""
    random = np.random.default_rng(0)
    x = random.normal(size=(n_rows, n_inputs)).round(3)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) + 0.5 * x[:, 4]
    labels = np.where(signal + 0.5 * random.normal(size=n_rows) > 0, "yes", "no")
    head = ",".join([*(f"x{index}" for index in range(n_inputs)), "outcome"])
    lines = (",".join([*map(str, row), label]) for row, label in zip(x, labels, strict=True))
    return "\n".join([head, *lines])


def open_bare_slider(browser: Any, url: str) -> Any:
    page = Playground(browser, url).page
    page.goto(url)
    page.locator(".noUi-handle").wait_for(state="attached", timeout=PATIENCE)
    page.evaluate(SHOW_BARE_APP + SCRIPT)
    return page


def time_gesture(app: Playground, gesture: Gesture, turns: int) -> list[float]:
    times = []
    for turn in range(WARM_UP + (turns if gesture.limit else turns // FEWER)):
        if gesture.before:
            app.page.evaluate("call => timeGesture(...call)", [*gesture.before, turn])
        call = [gesture.kind, gesture.target, turn]
        times.append(app.page.evaluate("call => timeGesture(...call)", call))
    app.check()
    return times[WARM_UP:]


def measure(
    gestures: list[Gesture], turns: int
) -> tuple[list[float], dict[Gesture, list[list[float]]], list[str]]:
    """The baseline's times, each gesture's on each tree, and those trees' numbers of leaves."""
    baseline: list[float] = []
    times: dict[Gesture, list[list[float]]] = {gesture: [] for gesture in gestures}
    leaves = []
    with tempfile.TemporaryDirectory() as scratch:
        build_site(Path(scratch) / "ours")
        build_stock_site(Path(scratch) / "bare", {"treeyard_playground/app.py": BARE_APP})
        with serving(Path(scratch)) as url, chromium() as browser:
            bare = open_bare_slider(browser, f"{url}bare/")
            app = Playground(browser, f"{url}ours/").open("data=iris")
            app.page.evaluate(SCRIPT)
            app.upload("gestures.csv", table())
            data = app.fragment
            for settings in TREES.values():
                start = f"{data}&test_share=0&{settings}"
                app.go(start)
                leaves.append(app.page.inner_text("#leaf-count"))
                for gesture in gestures:
                    app.go(f"{start}&{gesture.link}")
                    times[gesture].append(time_gesture(app, gesture, turns))
                    app.wait_until_ready()
                    slides = [bare.evaluate("turn => timeSlider(turn)", n) for n in range(7)]
                    baseline += slides[2:]
    return baseline, times, leaves


def run(turns: int = 20, only: str = "") -> str:
    """The results, as a Markdown table."""
    chosen = [gesture for gesture in GESTURES if only.lower() in gesture.name.lower()]
    baseline, times, leaves = measure(chosen, turns)
    unit = np.percentile(baseline, 95)

    def cell(own: list[float]) -> str:
        median, high = np.percentile(own, [50, 95])
        return f"{median:.0f} / {high:.0f} ms | {high / unit:.1f}x"

    trees = (f"{name}, {n} leaves | Ratio" for name, n in zip(TREES, leaves, strict=True))
    lines = [
        f"| Median / 95th percentile | {' | '.join(trees)} | Target |",
        "|---" * (2 * len(TREES) + 2) + "|",
        f"| Bare Panel slider | {' | '.join([cell(baseline)] * len(TREES))} | |",
    ]
    for gesture, by_tree in times.items():
        limit = f"{gesture.limit}x" if gesture.limit else ""
        lines.append(f"| {gesture.name} | {' | '.join(map(cell, by_tree))} | {limit} |")
    return "\n".join(lines)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=20)
    parser.add_argument("--only", default="", help="run the gestures whose names hold this word")
    print(run(**vars(parser.parse_args())))
