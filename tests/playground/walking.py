"""A seeded random walk over whatever controls the page shows, with checks after every step.

TREEYARD_WALK=N makes the walks in the tests N times as long, and gives them other seeds.
"""

import json
import os
import random
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tests.playground.driver import Driver, Element
from treeyard.data.samples import SAMPLES
from treeyard_playground.opening import work_pairs
from treeyard_playground.parts import VIEW
from treeyard_playground.state.links import read_fragment, write_fragment
from treeyard_playground.state.options import OPTIONS
from treeyard_playground.state.work_file import write_work
from treeyard_playground.state.workspace import THEME, saved_part, work_of
from treeyard_playground.toolkit.charts import Dots

LENGTH = int(os.environ.get("TREEYARD_WALK", "1"))

INPUTS = Path(__file__).parents[1] / "cases" / "inputs"
FILES = sorted(path.name for path in INPUTS.iterdir() if path.suffix != ".md")
TABLES = [*SAMPLES, *FILES]

NUMBERS = ["", "0", "1", "2", "3", "7", "0.3", "0.5", "0.999", "-1", "1e-300", "1e9", "1e308"]
WORDS = [*NUMBERS, "x", "nan", "inf", "2,5", "1; 2", " ", "<b>é", "9" * 30]
DAMAGE = [*WORDS, "true", "none", "null", "[]", "{}", "[1]", '"a"', "-1.0", "0.1.9", "auto"]

# Lists of commands, which go back to their prompt.
MENUS = {"use-only"}

# What Python prints for a value that was never meant to be shown.
LEAKS = re.compile(r'\b(?:nan|inf|NaN|(?<!placeholder=")None(?!: ))\b|np\.\w+\(|object at 0x')
DURATION = re.compile(r"(?:< ?)?[\d.]+\s(?:ms|s)\b")


class Gesture(NamedTuple):
    """Using `element`, which makes `call` with `values` added."""

    element: Element
    call: str
    values: tuple = ()


def random_gesture(root, draw):
    """Something that a user could do now. Each kind of control is as likely as any other."""
    within = (root.all("dialog") or [root])[0]
    kinds = {}
    for element in within.all():
        if element["data-do"] and element["disabled"] is None:
            name, *arguments = json.loads(element["data-do"])
            kind = (name, arguments[0]) if name.endswith("set_option") else name
            kinds.setdefault(kind, []).append(element)
        elif element["data-select"]:
            kinds["node", element["id"]] = [element]
    moves = [kind for kind in kinds if kind[1] in ("view", "panel", "dialog", "look_at", "take")]
    element = draw.choice(kinds[draw.choice(moves if moves and draw.random() < 0.2 else [*kinds])])
    if element["data-select"]:
        node = draw.choice(element.all(role="treeitem"))
        if element["data-toggle"] and node.all(".node-handle") and draw.random() < 0.5:
            return Gesture(node.find(".node-handle"), element["data-toggle"], (node["data-path"],))
        return Gesture(node, element["data-select"], (node["data-path"],))
    if element.tag == "form":
        fields = {field["name"]: _value(field, draw) for field in element.all() if field["name"]}
        return Gesture(element, element["data-do"], (fields,))
    takes_value = element.tag in ("input", "select", "textarea")
    return Gesture(element, element["data-do"], (_value(element, draw),) if takes_value else ())


def _value(element, draw):
    if element.tag == "select":
        return draw.choice([o for o in element.all("option") if o["disabled"] is None])["value"]
    if element["data-stops"]:
        stops = json.loads(element["data-stops"])
        return draw.choice([stops[0], stops[-1], draw.choice(stops), draw.choice(stops[:5])])
    match element["type"]:
        case "checkbox":
            return "true" if element["checked"] is None else "false"
        case "radio":
            return element["value"]
        case "range":
            low, high = float(element["min"]), float(element["max"])
            step = (high - low) / 100 if element["step"] == "any" else float(element["step"] or 1)
            inside = low + step * draw.randint(0, int((high - low) / (step or 1)))
            return draw.choice([element["min"], element["max"], f"{min(inside, high):.12g}"])
    return draw.choice(NUMBERS if element["type"] == "number" else WORDS)


def edited_fragment(fragment, draw):
    """A link as someone might leave it: cut short, or with a pair dropped, changed or added."""
    pairs, luck = read_fragment(fragment), draw.random()
    if luck < 0.15:
        return fragment[: draw.randint(0, len(fragment))]
    if luck < 0.35 and pairs:
        del pairs[draw.choice([*pairs])]
    else:
        # Hiding and locking have tests of their own, and would leave the walk nothing to press.
        names = [*pairs] if luck < 0.5 and pairs else sorted(OPTIONS.keys() - {"hide", "lock"})
        option = OPTIONS.get(name := draw.choice(names))
        offered = [option.format(value) for value in option.choices] if option else []
        pairs[name] = draw.choice(offered or DAMAGE)
    return write_fragment(pairs)


def shown_words(root):
    """The words of the view, apart from the times that fits took and the tab's list of files."""
    view = root.find("main")
    text = view.text
    for picker in view.all("#set-data"):
        text = text.replace(picker.text, "")
    return DURATION.sub("a time", text).split()


class Walk:
    """A user who does things at random, starting from one sample or file."""

    def __init__(self, table, seed, patience=0.6):
        self.draw, self.patience, self.log = random.Random(f"{table} {seed}"), patience, []
        self.page = Driver(f"data={table}" if table in SAMPLES else "", settle=False)
        if table in FILES:
            self.upload(table)
        self.page.click(f"#tab-{self.draw.choice([*VIEW.choices])}")

    def run(self, steps):
        moves = {
            self.use_a_control: 72,
            self.touch_a_chart: 8,
            self.upload: 2,
            self.edit_the_link: 4,
            self.undo_and_redo: 3,
            self.reload: 2,
            self.compare_with_a_fresh_page: 9,
        }
        try:
            for move in self.draw.choices([*moves], [*moves.values()], k=steps):
                before = self.page.host.fragment
                move()
                # Often the next step comes while models are still being trained.
                if self.draw.random() < 0.5:
                    self.page.finish_jobs(self.patience / 4)
                self.check_the_drawing()
        except Exception as error:
            error.add_note(f"From #{before}\nLast steps: {self.log[-4:]}")
            raise
        finally:
            self.page.abandon_jobs()

    def use_a_control(self):
        page = self.page
        element, call, values = random_gesture(page.root, self.draw)
        self.log.append((call, *values))
        state, past, notice = page.ws.state, page.ws.past, page.ws.notice
        page.call(call, *values)
        if _refused(page, notice):
            return
        if work_of(page.ws.state) != work_of(state) and element["id"] not in ("undo", "redo"):
            assert page.ws.past is not past, "The change cannot be undone"
        if element["id"] and page.ws.notice is None:
            for control in page.all(element.tag, id=element["id"], data_do=call):
                _check_it_took(control, *values[:1])

    def touch_a_chart(self):
        """Click one of its dots, or press somewhere among its marks."""
        plots = [plot for plot in self.page.all(".plot") if plot["data-pick"] or plot["data-point"]]
        if not plots:
            self.use_a_control()
            return
        plot = self.draw.choice(plots)
        marks = self.page.charts[plot["data-chart"]].marks
        if plot["data-pick"]:
            ids = (np.ravel(mark.ids).tolist() for mark in marks if isinstance(mark, Dots))
            values = [id for own in ids for id in own if id >= 0]
        else:
            # A horizontal rule has no x.
            placed = (mark.x for mark in marks if getattr(mark, "x", None) is not None)
            xs = [float(x) for own in placed for x in np.ravel(own)]
            values = [[x * self.draw.uniform(0.8, 1.2), 0.5] for x in xs if np.isfinite(x)]
        if values:
            self.log.append((plot["data-pick"] or plot["data-point"], self.draw.choice(values)))
            self.page.call(*self.log[-1])

    def upload(self, name=None):
        name = name or self.draw.choice(FILES)
        purposes = [part["data-drop-purpose"] for part in self.page.all()]
        purpose = next(filter(None, purposes), "table")
        self.log.append(("upload", name, purpose))
        self.page.upload(name, (INPUTS / name).read_bytes(), purpose)

    def edit_the_link(self):
        self.log.append(("go", edited_fragment(self.page.host.fragment, self.draw)))
        self.page.go(self.log[-1][1])

    def undo_and_redo(self):
        page, work = self.page, work_of(self.page.ws.state)
        steps = min(len(page.ws.past), self.draw.randint(1, 6))
        self.log.append(("undo and redo", steps))
        for name in ["#undo"] * steps + ["#redo"] * steps:
            notice = page.ws.notice
            page.click(name)
            assert not _refused(page, notice), page.notice
        assert work_of(page.ws.state) == work

    def reload(self):
        self.log.append("reload")
        old, self.page = (
            self.page,
            Driver(self.page.host.fragment, False, stored=self.page.host.stored),
        )
        old.abandon_jobs()
        if not old.ws.awaited:
            # The theme outlasts a link that does not name it, and the link is left as it is.
            before, after = ({**saved_part(p.ws.state), THEME: None} for p in (old, self.page))
            assert after == before, self.page.notice

    def compare_with_a_fresh_page(self):
        """Nothing shown is left over from earlier: a page that opens the saved work agrees."""
        page = self.page
        page.finish_jobs(self.patience)
        if page.drawings[-1].working or page.ws.awaited or any(r.stopped for r in page.ws.running):
            return
        self.log.append("compare with a fresh page")
        fresh = Driver("data=playtennis&view=data", settle=False, stored=page.host.stored)
        table = page.ws.files.get(page.ws[OPTIONS["data"]])
        fresh.upload("work.json", write_work(work_pairs(page.ws), table))
        assert not _refused(fresh), fresh.notice
        assert work_of(fresh.ws.state) == work_of(page.ws.state)
        fresh.ws.state = page.ws.state  # With what is not saved, such as a cut being tried.
        fresh.settle = True
        fresh.call(json.dumps(["frame.dismiss_notice"]))
        assert shown_words(fresh.root) == shown_words(page.root)
        assert repr(sorted(fresh.charts.items())) == repr(sorted(page.charts.items()))

    def check_the_drawing(self):
        html = self.page.html
        assert "went wrong inside" not in html
        ids = re.findall(r' id="([^"]*)"', html)
        assert len(ids) == len(set(ids)), {name for name in ids if ids.count(name) > 1}
        for leak in LEAKS.finditer(re.sub(r"<(pre|textarea)\b.*?</\1>", "", html, flags=re.S)):
            around = leak.string[max(leak.start() - 60, 0) : leak.end() + 30]
            assert self._came_from_the_user(leak[0]), f"{leak[0]} is shown: {around}"

    def _came_from_the_user(self, word):
        ws = self.page.ws
        return word in f"{self.log[-1:]} {ws.state.values()} {ws.notice} {ws.files}"


def _refused(page, earlier=None):
    """Whether a new error is shown. A note, such as that a setting lies dormant, is not one."""
    notice = page.ws.notice
    return notice is not None and notice is not earlier and notice.kind == "error"


def _check_it_took(control, value=None):
    """A control that was not refused shows what was chosen."""
    if control.tag == "select" and control["id"] not in MENUS:
        shown = [option["value"] for option in control.all("option", selected="")]
        assert shown == [value], f"#{control['id']} shows {shown}"
    elif control["type"] == "checkbox":
        assert (control["checked"] is not None) == (value == "true"), f"#{control['id']} is stuck"
