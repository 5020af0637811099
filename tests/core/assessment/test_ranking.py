import numpy as np
import pytest

from treeyard.assessment import Choice, Ranking, calibrated_cutoff, score
from treeyard.errors import TreeyardError

CURVES = ("roc", "precision_recall", "gains", "cumulative_lift", "decile_lift")


@pytest.fixture
def three_leaves(two_class):
    """20 rows, 8 positive: 4 of 5 in the best leaf, 3 of 5 in the next, 1 of 10 in the last."""
    y = [1, 1, 1, 1, 0] + [1, 1, 1, 0, 0] + [1] + [0] * 9
    return two_class(y, [0.8] * 5 + [0.6] * 5 + [0.1] * 10)


def test_roc_and_precision_recall_match_scikit_learn(two_class):
    sk = pytest.importorskip("sklearn.metrics")
    random = np.random.default_rng(0)
    y, scores = random.integers(0, 2, 300), random.integers(0, 20, 300) / 19
    options = {"sample_weight": random.uniform(0.1, 2, 300), "drop_intermediate": False}
    ranking = Ranking.of(two_class(y, scores, options["sample_weight"]))
    roc, curve = ranking.roc(), ranking.precision_recall()
    np.testing.assert_allclose([roc.x, roc.y, roc.cutoffs], sk.roc_curve(y, scores, **options))
    precision, recall, _ = sk.precision_recall_curve(y, scores, **options)
    np.testing.assert_allclose([curve.x, curve.y], [recall[-2::-1], precision[-2::-1]])


def test_gains_and_lift_run_straight_through_tied_scores(three_leaves):
    ranking = Ranking.of(three_leaves)
    assert ranking.gains().x.tolist() == [0, 0.25, 0.5, 1]
    assert ranking.gains().y.tolist() == [0, 4 / 8, 7 / 8, 1]
    assert ranking.decile_lift().y == pytest.approx([2, 2, 1.75, 1.5, 1.5] + [0.25] * 5)
    lift = ranking.cumulative_lift()
    by_share = dict(zip(lift.x, lift.y, strict=True))
    assert [by_share[share] for share in (0.01, 0.3, 1)] == pytest.approx([2, 4.6 / 8 / 0.3, 1])


def test_a_budget_reaches_the_expected_share_of_a_block(three_leaves):
    ranking = Ranking.of(three_leaves)
    reach = ranking.reach(0.3)
    assert (reach.contacted, reach.positives, reach.by_chance) == pytest.approx((6, 4.6, 2.4))
    assert (reach.cutoff, reach.gain, reach.lift) == pytest.approx((0.6, 4.6 / 8, 4.6 / 2.4))
    assert ranking.reach(0.25).cutoff == 0.8
    assert (ranking.reach(0).lift, ranking.reach(0).reason) == (None, "Nobody is contacted.")
    with pytest.raises(TreeyardError, match="from 0 to 1"):
        ranking.reach(20)


def test_the_best_cutoff_follows_the_costs(three_leaves):
    ranking = Ranking.of(three_leaves)
    assert ranking.cost_curve(1, 2).y.tolist() == [16, 9, 5, 12]
    assert ranking.best_cutoff(1, 2) == Choice(0.6, 5, 3, 1)
    assert ranking.best_cutoff(1, 20).cutoff == 0.1
    assert ranking.best_cutoff(10, 1) == Choice(np.inf, 8, 0, 8)
    assert ranking.best_cutoff(3, 2).cutoff == 0.8  # ties with 0.6
    assert calibrated_cutoff(1, 4) == 0.2


@pytest.mark.parametrize("costs", [(0, 0), (-1, 2), (1, np.inf), (np.nan, 1), (1, np.nan)])
def test_impossible_costs_are_refused(three_leaves, costs):
    with pytest.raises(TreeyardError, match="0 or more"):
        Ranking.of(three_leaves).best_cutoff(*costs)


@pytest.mark.parametrize("cutoff", [0, 0.1, 0.35, 0.6, 0.8])
def test_markers_agree_with_the_confusion_matrix(three_leaves, cutoff):
    ranking, decided = Ranking.of(three_leaves), three_leaves.against_rest(1, cutoff)
    (_, false), (missed, true) = decided.confusion_matrix()
    share = (true + false) / 20
    assert ranking.roc().at(cutoff) == pytest.approx((false / 12, true / 8))
    assert ranking.precision_recall().at(cutoff)[1] == score(decided, "precision").value
    assert ranking.gains().at(cutoff) == pytest.approx((share, true / 8))
    assert ranking.cumulative_lift().at(cutoff) == pytest.approx((share, true / 8 / share))
    assert ranking.cost_curve(1, 3).at(cutoff)[1] == false + 3 * missed


def test_a_cutoff_above_every_score_marks_the_origin_and_no_precision(three_leaves):
    ranking = Ranking.of(three_leaves)
    assert ranking.roc().at(1) == (0, 0)
    assert ranking.precision_recall().at(1) is None


@pytest.mark.parametrize("name", CURVES)
def test_row_order_is_irrelevant_and_a_weight_is_a_repeat(two_class, name):
    random = np.random.default_rng(1)
    y, scores, repeats = (random.integers(low, 4, 40, dtype=np.intp) for low in (0, 0, 1))
    order = random.permutation(np.repeat(np.arange(40), repeats))
    weighted = getattr(Ranking.of(two_class(y % 2, scores / 3, repeats)), name)()
    repeated = getattr(Ranking.of(two_class(y[order] % 2, scores[order] / 3)), name)()
    np.testing.assert_allclose([weighted.x, weighted.y], [repeated.x, repeated.y])


def test_scores_that_differ_only_by_rounding_tie(two_class):
    assert score(two_class([1, 0], [0.1 + 0.2, 0.3]), "auc").value == 0.5
    assert score(two_class([1, 0], [2e-30, 1e-30]), "auc").value == 1


@pytest.mark.parametrize("y", [[], [0, 0]])
def test_curves_without_positives_are_empty_and_say_why(two_class, y):
    ranking = Ranking.of(two_class(y, [0.4] * len(y)))
    for name in CURVES:
        curve = getattr(ranking, name)()
        assert (len(curve.x), curve.at(0.5)) == (0, None)
        assert curve.reason == "None of these rows is “yes”."
    assert ranking.reach(0.5).gain is None
    assert ranking.best_cutoff(1, 1).cost == 0


def test_only_the_roc_needs_negatives(two_class):
    ranking = Ranking.of(two_class([1, 1], [0.4, 0.9]))
    assert [name for name in CURVES if getattr(ranking, name)().reason] == ["roc"]
