import numpy as np
import pytest

from treeyard.assessment import METRICS, Predictions, fit_statistics, is_positive, score
from treeyard.data.rows import Target
from treeyard.errors import TreeyardError


def values_of(predictions):
    return {name: found.value for name, found in fit_statistics(predictions).items()}


@pytest.mark.parametrize("seed", range(5))
def test_two_class_statistics_match_scikit_learn(two_class, seed):
    sk = pytest.importorskip("sklearn.metrics")
    random = np.random.default_rng(seed)
    scores = random.integers(0, 8, 200) / 7
    y = (random.random(200) < 0.1 + 0.7 * scores).astype(int)
    weights = random.uniform(0.1, 3, 200)
    labels, weighted = (scores > 0.5).astype(int), {"sample_weight": weights}
    predictions = two_class(y, scores, weights)
    assert values_of(predictions) == pytest.approx(
        {
            "accuracy": sk.accuracy_score(y, labels, **weighted),
            "misclassification": sk.zero_one_loss(y, labels, **weighted),
            "precision": sk.precision_score(y, labels, **weighted),
            "recall": sk.recall_score(y, labels, **weighted),
            "specificity": sk.recall_score(y, labels, pos_label=0, **weighted),
            "f1": sk.f1_score(y, labels, **weighted),
            "auc": sk.roc_auc_score(y, scores, **weighted),
            "log_loss": sk.log_loss(y, scores, **weighted),
            "average_squared_error": sk.brier_score_loss(y, scores, **weighted),
        }
    )
    expected = sk.confusion_matrix(y, labels, **weighted)
    np.testing.assert_allclose(predictions.confusion_matrix(), expected)


def test_one_class_against_the_rest_matches_scikit_learn():
    sk = pytest.importorskip("sklearn.metrics")
    random = np.random.default_rng(0)
    values, y = random.dirichlet(np.ones(4), 300), random.integers(0, 4, 300, dtype=np.intp)
    predictions = Predictions(Target("kind", tuple("abcd")), y, values, np.ones(300))
    assert score(predictions, "log_loss").value == pytest.approx(sk.log_loss(y, values))
    assert "against the rest" in score(predictions, "auc").reason
    precision, recall, f1, _ = sk.precision_recall_fscore_support(
        y, values.argmax(axis=1), average=None
    )
    for code in range(4):
        found = values_of(predictions.against_rest(code))
        assert found["precision"] == pytest.approx(precision[code])
        assert found["recall"] == pytest.approx(recall[code])
        assert found["f1"] == pytest.approx(f1[code])
        assert found["auc"] == pytest.approx(sk.roc_auc_score(y == code, values[:, code]))
    assert predictions.against_rest(1).target.classes == ("not b", "b")


def test_numeric_statistics_match_scikit_learn_far_from_zero(numeric):
    sk = pytest.importorskip("sklearn.metrics")
    random = np.random.default_rng(0)
    y = 1e9 + random.normal(size=100)
    predicted, weights = y + random.normal(0, 0.5, 100), random.uniform(0.1, 3, 100)
    peers = {
        "average_squared_error": sk.mean_squared_error,
        "rmse": sk.root_mean_squared_error,
        "mae": sk.mean_absolute_error,
        "r2": sk.r2_score,
    }
    expected = {name: peer(y, predicted, sample_weight=weights) for name, peer in peers.items()}
    assert values_of(numeric(y, predicted, weights)) == pytest.approx(expected)


def test_average_squared_error_averages_over_rows_and_classes():
    values = np.array([[0.5, 0.25, 0.25], [0.0, 1.0, 0.0]])
    predictions = Predictions(Target("kind", tuple("abc")), np.array([0, 1]), values, np.ones(2))
    assert score(predictions, "average_squared_error").value == (0.25 + 2 * 0.0625) / 6


def test_a_score_equal_to_the_cutoff_is_positive_despite_rounding(two_class):
    assert is_positive([0.7 - 0.4, 0.3, 0.2999999], 0.3).tolist() == [True, True, False]
    predictions = two_class([0, 1, 1], [0.2, 0.5, 0.9])
    assert predictions.predicted.tolist() == [0, 0, 1]
    assert predictions.against_rest(1, 0.5).confusion_matrix().tolist() == [[1, 0], [0, 2]]
    assert predictions.against_rest(0, 0.8).predicted.tolist() == [1, 0, 0]
    assert predictions.against_rest(0).target.classes == ("yes", "no")


def test_undefined_statistics_give_a_reason(two_class, numeric):
    found = fit_statistics(two_class([0, 0], [0.1, 0.2]))
    undefined = {name for name, result in found.items() if result.value is None}
    assert undefined == {"precision", "recall", "f1", "auc"}
    assert all("“yes”" in found[name].reason for name in undefined)
    assert "All of these rows" in score(two_class([1, 1], [0.1, 0.9]), "specificity").reason
    assert "does not vary" in score(numeric([0.1] * 3, [1, 2, 3]), "r2").reason
    assert "needs a target of classes" in score(numeric([1], [1]), "accuracy").reason
    for empty in (two_class([], []), numeric([], [])):
        assert {found.reason for found in fit_statistics(empty).values()} == {
            "There are no rows to score."
        }


def test_bad_arguments_name_the_allowed_values(two_class, numeric):
    with pytest.raises(TreeyardError, match=", ".join(METRICS)):
        score(two_class([0], [0.5]), "kappa")
    with pytest.raises(TreeyardError, match="from 0 to 1"):
        two_class([0], [0.5]).against_rest(2)
    with pytest.raises(TreeyardError, match="'price' is numeric"):
        numeric([1], [1]).against_rest(0)
