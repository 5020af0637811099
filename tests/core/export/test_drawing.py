import re
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.core.export.specimens import CASES, SPECIMENS, chain, specimen
from treeyard import load_sample, read_table
from treeyard.data.rows import Rows, Target
from treeyard.data.table import Feature, Table
from treeyard.export import draw_tree
from treeyard.export.drawing import emblems
from treeyard.export.drawing.layout import tidy_centres
from treeyard.growing import grow_tree
from treeyard.settings import TreeSettings, preset
from treeyard.tree.tally import tally


def parsed(drawing):
    return ElementTree.fromstring(drawing.svg)


def items(drawing):
    return {g.get("data-path"): g for g in parsed(drawing).iterfind(".//*[@role='treeitem']")}


def origin(group):
    return map(float, re.fullmatch(r"translate\((.+) (.+)\)", group.get("transform")).groups())


def texts(element):
    return [text.text for text in element.iterfind(".//{*}text")]


def ribbon_widths(drawing):
    return {
        g.get("data-branch"): sum(float(path.get("stroke-width", 0)) for path in g)
        for g in parsed(drawing).iterfind(".//*[@data-branch]")
    }


def playtennis():
    return grow_tree(load_sample("playtennis").rows, TreeSettings(**preset("id3")))


@pytest.mark.parametrize("seed", range(40))
def test_layout_keeps_order_and_gaps_centres_parents_and_mirrors(seed):
    random = np.random.default_rng(seed)
    children, depth = [[]], [0]
    for _ in range(40):
        leaves = [node for node, own in enumerate(children) if not own]
        parent = leaves[random.integers(len(leaves))]
        for _ in range(2 if seed % 2 else random.integers(2, 7)):
            children[parent].append(len(children))
            children.append([])
            depth.append(depth[parent] + 1)
    widths = random.uniform(10, 200, len(children))
    x = np.array(tidy_centres(children, widths.tolist(), 5))

    level = [0]
    while level:
        for a, b in pairwise(level):
            assert x[a] + widths[a] / 2 + 5 <= x[b] - widths[b] / 2 + 1e-6
        level = [child for node in level for child in children[node]]
    for node, own in enumerate(children):
        assert not own or x[node] == pytest.approx((x[own[0]] + x[own[-1]]) / 2)
    assert (x - widths / 2).min() == pytest.approx(0, abs=1e-6)
    mirrored = np.array(tidy_centres([own[::-1] for own in children], widths.tolist(), 5))
    np.testing.assert_allclose(mirrored - mirrored[0], x[0] - x, atol=1e-6)


@pytest.mark.parametrize("detailed", [False, True])
@pytest.mark.parametrize("method", SPECIMENS)
def test_no_node_or_tag_overlaps_another_or_leaves_the_picture(method, detailed):
    tree = specimen(method)
    drawing = draw_tree(tree, detailed=detailed, ghosts=True)
    frames = [
        [float(r.get(k)) for k in ("x", "y", "width", "height")] + np.array([*origin(g), 0, 0])
        for g in items(drawing).values()
        for r in g.iterfind("{*}rect[@class]")
    ]
    assert len(frames) == 2 * len(tree.nodes) - 1
    x, y, w, h = np.transpose(frames)
    assert min(x.min(), y.min()) >= 0
    assert (x + w).max() <= drawing.width and (y + h).max() <= drawing.height
    meets = (x[:, None] < x + w) & (y[:, None] < y + h)
    assert (meets & meets.T).sum() == len(frames)
    assert not re.search(r"\b(nan|inf)\b", drawing.svg)


def test_playtennis_shows_its_splits_branches_counts_and_predictions():
    nodes = items(draw_tree(playtennis()))
    assert list(nodes) == ["", "0", "1", "1.0", "1.1", "2", "2.0", "2.1"]
    assert [text.lower() for text in texts(nodes[""])] == ["outlook", "14 rows", "→ yes"]
    assert [text.lower() for text in texts(nodes["0"])] == ["overcast", "yes", "4 rows", "100%"]
    assert nodes["2"].find("{*}title").text.lower().replace("\n", " ") == (
        "outlook = sunny. 5 rows: 3 no, 2 yes. predicts no. splits on humidity."
    )
    assert [nodes["2.1"].get(f"aria-{key}") for key in ("level", "posinset", "setsize")] == list(
        "322"
    )


def test_detailed_nodes_give_class_counts_and_impurity():
    root = items(draw_tree(playtennis(), detailed=True))[""]
    assert [text.lower() for text in texts(root)[3:]] == ["no", "5", "yes", "9", "entropy", "0.940"]


def test_branches_are_as_wide_as_their_rows():
    widths = ribbon_widths(draw_tree(playtennis()))
    per_row = np.array([widths[path] for path in ("0", "1", "2.0", "2.1")]) / [4, 5, 3, 2]
    np.testing.assert_allclose(per_row, per_row[0], rtol=0.01)


def test_other_rows_change_the_counts_and_never_the_predictions():
    tree, rows = playtennis(), load_sample("playtennis").rows
    no_days = rows.take(rows.y == 0)
    nodes = items(draw_tree(tree, counts=tally(tree, no_days)))
    assert [text.lower() for text in texts(nodes[""])[1:]] == ["5 rows", "→ yes"]
    assert [text.lower() for text in texts(nodes["0"])[1:]] == ["yes", "0 rows"]


def test_a_regression_leaf_shows_its_mean_and_spread():
    table = Table((Feature("x"),), np.array([[0.0, 0, 1, 1]]))
    tree = grow_tree(Rows(table, Target(), np.array([1.0, 3, 10, 20])), TreeSettings())
    assert texts(items(draw_tree(tree))["1"]) == ["> 0.5", "15.00", "2 rows", "±5"]
    assert "0 rows" in texts(
        parsed(draw_tree(tree, counts=tally(tree, Rows(table.take([]), Target(), np.zeros(0)))))
    )


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("cart", "or missing"),
        ("own branch", "missing"),
        ("rpart", "missing: ask .*"),
        ("c45", "missing: shared out"),
    ],
)
def test_every_split_says_where_missing_values_go(method, words):
    nodes = items(draw_tree(specimen(method)))
    near_root = [text for path, node in nodes.items() if "." not in path for text in texts(node)]
    assert any(re.fullmatch(words, text) for text in near_root)


def test_pruned_branches_are_ghosts_only_on_request():
    tree = specimen("pruned")
    plain, haunted = items(draw_tree(tree)), items(draw_tree(tree, ghosts=True))
    assert "0.0" not in plain and "ghost" in haunted["0.0"].get("class")
    assert haunted["0"].get("class") == plain["0"].get("class") == "tree-node leaf pruned"


def test_a_chain_2000_deep_is_drawn_whole_or_capped_with_the_rest_counted():
    assert len(draw_tree(chain(2000), max_nodes=5000).boxes) == 4001
    capped = draw_tree(chain(2000), max_nodes=21)
    assert (len(capped.boxes), capped.hidden) == (21, 3980)
    assert {"+3,980 hidden", "3,980 of 4,001 nodes hidden"} <= set(texts(parsed(capped)))
    rest = draw_tree(chain(12), top=(1,) * 10)
    assert sorted(rest.boxes) == [20, 21, 22, 23, 24] and next(iter(items(rest))) == "1." * 9 + "1"


def test_levels_are_counted_from_the_top_that_is_drawn():
    drawing = draw_tree(chain(12), top=(1,), max_levels=2)
    assert (sorted(drawing.boxes), drawing.hidden) == ([2, 3, 4, 5, 6], 18)
    assert "folded" in items(drawing)["1.1.1"].get("class")


def test_a_root_with_more_branches_than_the_cap_shows_the_first():
    table = Table(
        (Feature("id", "nominal", tuple(f"{i:02}" for i in range(50))),), np.arange(50.0)[None]
    )
    rows = Rows(table, Target("y", ("a", "b")), np.arange(50) % 2)
    drawing = draw_tree(grow_tree(rows, TreeSettings(**preset("id3"))), max_nodes=11)
    assert (len(drawing.boxes), drawing.hidden) == (11, 40)


def test_users_text_stays_text_and_is_whole_in_the_title():
    nasty = '<script>"&\x00\x1b\u202e' + "名" * 60
    tree = chain(1)
    tree = replace(tree, features=(Feature(nasty),), target=Target(nasty, (nasty, "]]><b>")))
    root = parsed(draw_tree(tree, detailed=True, caption=nasty, labels={1: "<i>"}))
    assert {element.tag.split("}")[1] for element in root.iter()} == {
        "svg",
        "g",
        "rect",
        "text",
        "path",
        "title",
    }
    assert '<script>"&���' + "名" * 60 in root.find(".//{*}title").text
    assert "<i>" in texts(root) and max(map(len, texts(root))) < 40


def test_twelve_classes_each_get_a_name_and_a_colour_and_big_groups_are_counted():
    rows = read_table(CASES / "inputs" / "many_classes_one_rare.csv", inputs=["plot"]).rows
    drawing = draw_tree(grow_tree(rows, TreeSettings(max_depth=1)))
    key = parsed(drawing).find(".//*[@class='tree-key']")
    assert texts(key)[1:] == list(rows.target.classes)
    assert len({swatch.get("fill") for swatch in key.iterfind(".//{*}rect")}) == 12
    tags = [" ".join(texts(node)) for node in items(drawing).values()]
    named = sum(
        len(re.findall(rf"\b{level}\b", " ".join(tags))) for level in rows.table.features[0].levels
    )
    assert named + sum(map(int, re.findall(r"\+(\d+) more", " ".join(tags)))) == 30


def test_small_trees_fit_a_laptop_and_a_phone_at_full_size():
    rows = load_sample("iris").rows
    deep, shallow = (draw_tree(grow_tree(rows, TreeSettings(max_depth=d))) for d in (3, 2))
    assert deep.width <= 850 and deep.height <= 480 and shallow.width <= 360


def test_only_the_themed_drawing_depends_on_a_page():
    tree = specimen("cart")
    assert "var(" not in draw_tree(tree).svg
    themed = draw_tree(tree, themed=True, extra=lambda node, box: f'<circle id="n{node.id}"/>')
    assert "var(--ink" in themed.svg and items(themed)["0"].find("{*}circle").get("id") == "n1"


def test_a_note_in_the_key_neither_moves_the_tree_nor_covers_its_root():
    tree = grow_tree(load_sample("penguins").train, TreeSettings(max_depth=3))
    plain, noted = draw_tree(tree), draw_tree(tree, caption="counts: test rows")
    assert noted.boxes == plain.boxes
    (note,) = (text for text in parsed(noted).iterfind(".//{*}text") if "counts" in text.text)
    root = noted.boxes[0]
    assert root.x + root.width < float(note.get("x")) < noted.width - 80


def test_a_drawing_does_not_depend_on_those_before_it():
    iris, table = load_sample("iris").rows, Table((Feature("x"),), np.array([[0.0, 1, 2, 3]]))
    numbers = Rows(table, Target(), np.array([0, 1.5, 5, 90]))
    trees = [specimen(method) for method in SPECIMENS]
    trees += [grow_tree(iris, TreeSettings(criterion=name)) for name in ("gini", "entropy")]
    trees += [grow_tree(numbers, TreeSettings(max_depth=depth)) for depth in (1, 2, 3)]
    ways = {}, {"detailed": True}, {"ghosts": True}, {"max_levels": 1}, {"labels": {1: "A", 2: "B"}}
    in_a_row = [(tree, way, draw_tree(tree, **way)) for way in ways for tree in trees]
    for tree, way, drawing in in_a_row:
        emblems._kept.cache_clear()
        assert draw_tree(tree, **way) == drawing


def test_a_cut_keeps_its_digits_after_the_same_cut_was_drawn_on_coarser_values():
    for x in ([1, 10.123456, 20.123456, 30], [15.12, 15.123455, 15.123457, 30]):
        text = "x,y\n" + "\n".join(map("{},{}".format, x, "aabb"))
        tree = grow_tree(read_table(text.encode(), target="y").rows, TreeSettings())
        assert f"{tree.conditions(0)[0]}." in draw_tree(tree).svg
