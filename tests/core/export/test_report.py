import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from tests.core.export.specimens import CASES
from treeyard import TreeyardError, load_sample, read_table
from treeyard.editing import Edit, replay
from treeyard.ensembles import BaggingSettings, fit_ensemble
from treeyard.export.report import report_html
from treeyard.export.report.plot import ticks
from treeyard.pruning import complexity_sequence, cross_validate, fit_tree
from treeyard.settings import TreeSettings, preset


class Reading(HTMLParser):
    """A report's tags, attributes and words, with | between the pieces of text."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.pieces = set(), [], []
        self.feed(html)
        self.text = "|".join(self.pieces)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        if data.strip() and self.lasttag != "style":
            self.pieces.append(data)


def full_report(data, settings, **options):
    tree = fit_tree(data.train, settings)
    pruning = cross_validate(complexity_sequence(tree), data.train)
    return report_html(tree, data, pruning=pruning, **options)


def test_the_kyphosis_report_has_rparts_numbers():
    data = load_sample("kyphosis", test_share=0)
    text = Reading(full_report(data, TreeSettings(**preset("rpart")))).text
    # rpart's tree gets 53 of 64 absent and 15 of 17 present right.
    assert "absent|53|11|present|2|15" in text
    assert f"Accuracy|{68 / 81:.1%}|{64 / 81:.1%}" in text
    assert "If Start < 8.5, then Kyphosis = present (19 rows: 8 absent, 11 present)." in text
    assert "Age|numeric|0|1 to 206, median 87" in text
    for part in ("ROC curve", "Importance", "Error against size", "Rows per leaf|7"):
        assert part in text


def test_the_first_split_is_ranked_against_its_rivals_even_if_made_by_hand():
    data = load_sample("playtennis")
    tree = fit_tree(data.train, TreeSettings(**preset("id3")))
    # Quinlan's gains are 0.246, 0.151, 0.048 and 0.029, from rounded terms.
    ranked = r"outlook\|[^0]*0.2467\|In use.\|humidity[^0]*0.1518\|wind[^0]*0.04813\|temperature"
    assert re.search(ranked, Reading(report_html(tree, data)).text)
    edit = Edit("split", (), "outlook", groups=(("overcast",), ("rainy", "sunny")))
    text = Reading(report_html(edit.apply(tree, data.train), data)).text
    assert "outlook|overcast | rainy, sunny|0.2260|In use." in text and text.count("In use") == 1


def test_other_models_come_with_their_settings_and_a_verdict():
    data, stump = load_sample("iris"), TreeSettings(max_depth=1)
    others = {
        "Deep": fit_ensemble(data.train, BaggingSettings(n_estimators=5)),
        "Bare": fit_ensemble(data.train, BaggingSettings(TreeSettings(max_depth=0), 2)),
    }
    text = Reading(full_report(data, stump, others=others)).text
    assert "Deep|Trees: 5; Depth: No limit|Better, beyond noise" in text
    assert "Bare|Trees: 2; Depth: 0|Worse, beyond noise" in text
    assert "noise" not in Reading(full_report(data, stump, others=others, show_test=False)).text


def test_the_positive_class_decides_recall():
    data = load_sample("kyphosis", test_share=0, positive="absent")
    assert (
        f"Recall|{53 / 64:.1%}" in Reading(full_report(data, TreeSettings(**preset("rpart")))).text
    )


def test_a_hidden_test_score_leaves_no_trace_of_the_test_targets():
    data, settings = load_sample("titanic"), TreeSettings(max_depth=2)
    flipped = replace(data.rows, y=np.where(data.is_test, 0, data.rows.y))
    other = replace(data, rows=flipped)
    forest = {"Bagging": fit_ensemble(data.train, BaggingSettings(settings, 2))}
    hidden = [full_report(own, settings, show_test=False, others=forest) for own in (data, other)]
    assert hidden[0] == hidden[1] and "test scores are hidden" in hidden[0]
    assert full_report(data, settings) != full_report(other, settings)
    assert "Bagging, test" in full_report(data, settings, others=forest)


def test_users_text_stays_text_and_nothing_is_fetched():
    data, nasty = read_table(CASES / "inputs" / "awkward_names.csv"), '"><script>x</script>'
    edits = [Edit("split", (), "<b>band</b>"), Edit("grow", (1,))]
    tree = replay(fit_tree(data.train, TreeSettings(max_depth=2)), data.train, edits)
    link = f"https://example.org/#{nasty}"
    words = {"author": nasty, "remarks": f"{nasty}\nsecond", "credit": nasty, "link": link}
    reading = Reading(report_html(tree, replace(data, name=nasty), edits=edits, **words))
    assert not reading.tags & {"script", "i", "img", "link"}
    assert [value for name, value in reading.attributes if name in ("href", "src")] == [link]
    assert (
        "Split the root on <b>band</b>.|Grew the tree on from the node down branch 2."
        in reading.text
    )
    with pytest.raises(TreeyardError, match="https://"):
        report_html(tree, data, link="javascript:alert(1)")


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("close_numbers.csv", "y_offset"),
        ("close_numbers.csv", "y_tiny"),
        ("many_classes_one_rare.csv", None),
        ("money_percent_dates.csv", None),
        ("xor.csv", None),
    ],
)
@pytest.mark.parametrize("max_depth", [0, 3])
def test_awkward_tables_and_bare_roots_give_finite_reports(name, target, max_depth):
    data = read_table(CASES / "inputs" / name, target)
    html = full_report(data, TreeSettings(max_depth=max_depth))
    assert not re.search(r"\b(nan|inf|None)\b", html)


def test_a_tree_too_wide_to_read_also_gets_a_readable_top():
    data = load_sample("titanic")
    html = report_html(fit_tree(data.train, TreeSettings()), data)
    assert html.count('role="tree"') == 2 and "nodes hidden" in html
    assert "These are the 100 of" in html


def test_ticks_are_round_and_inside_the_range():
    assert [label for _, label in ticks(0, 1)] == ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]
    assert [label for _, label in ticks(-1300, 2400)] == ["−1,000", "0", "1,000", "2,000"]
    assert [label for _, label in ticks(1, 3, whole=True)] == ["1", "2", "3"]
