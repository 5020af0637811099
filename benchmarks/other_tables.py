"""Real tables, and shapes unlike the usual three, beside scikit-learn."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits

from benchmarks.cases import Case, generated, sample
from benchmarks.peers import boosters, learners, race, target
from benchmarks.timing import markdown, versus
from treeyard.data.table import Feature

LEARNERS = ("Tree", "Bagging", "Forest", "AdaBoost", "GradientBoosting")


def _bundled_with_scikit_learn(X: np.ndarray, y: np.ndarray) -> Case:
    test = np.arange(len(y)) % 4 == 0
    features = tuple(Feature(f"x{index}") for index in range(X.shape[1]))
    return Case(features, X[~test], y[~test], X[test], y[test])


def cases() -> Iterator[tuple[str, Case]]:
    for name in ("penguins", "titanic", "auto-mpg", "default"):
        yield name, sample(name)
    yield "breast cancer", _bundled_with_scikit_learn(*load_breast_cancer(return_X_y=True))
    yield "digits", _bundled_with_scikit_learn(*load_digits(return_X_y=True))
    yield "tall", generated(30_000, 5)
    yield "wide", generated(300, 1_000)
    yield "12 classes", generated(2_000, 6, 12)
    yield "40 levels", generated(4_000, 8, 0, "categorical", 40)
    rare = generated(5_000, 10, 30)
    yield "rare class", replace(rare, y=rare.y // 29, test_y=rare.test_y // 29)


def run() -> str:
    rows = []
    for name, case in cases():
        entered = boosters(case)
        pairs = learners(case) | {LEARNERS[-1]: (entered["default"], entered[LEARNERS[-1]])}
        cells = {
            learner: versus(*race(case, *pair)[0], target(learner, len(case.y)))
            for learner, pair in pairs.items()
        }
        size = f"{len(case.y):,}×{len(case.features):,}"
        rows.append([f"{name}, {size}", *(cells.get(learner, "") for learner in LEARNERS)])
    return markdown(["Table", *LEARNERS], rows)
