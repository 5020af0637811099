"""Bagging, forests and boosting. Their trees' parameters sit beside their own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from treeyard import assessment
from treeyard.data.rows import Task, same_rows
from treeyard.ensembles import (
    AdaBoostSettings,
    BaggingSettings,
    BoostingSettings,
    Ensemble,
    EnsembleSettings,
    fit_ensemble,
)
from treeyard.errors import TreeyardError
from treeyard.estimators.base import Classifier, Estimator, Regressor
from treeyard.estimators.protocol import tree_parameters
from treeyard.estimators.trees import TreeEstimator, estimator_of_tree
from treeyard.settings import Setting, TreeSettings

# Members draw no folds or validation rows, and take their seeds from the ensemble.
NOT_FOR_MEMBERS = ("early_stopping", "hold_out", "validation_fraction", "cv_folds", "random_state")

_WARM_START = Setting(
    False,
    "Warm start",
    "Keep the last fit's trees if the rows are the same and only n_estimators has changed.",
    bool,
    name="warm_start",
)
_OOB_SCORE = Setting(
    False,
    "Out-of-bag score",
    "Score each training row with the trees whose samples left it out.",
    bool,
    name="oob_score",
)


def _parameters(
    defaults: EnsembleSettings, task: Task, without: Sequence[str] = ()
) -> dict[str, Setting]:
    own = {
        name: replace(declared, default=getattr(defaults, name))
        for name, declared in defaults.declared().items()
    }
    switches = [_OOB_SCORE] * isinstance(defaults, BaggingSettings) + [_WARM_START]
    member_task = "regression" if isinstance(defaults, BoostingSettings) else task
    members = tree_parameters(defaults.tree, member_task, without=NOT_FOR_MEMBERS)
    unused = [*without, *["class_weight", "voting"] * (task == "regression")]
    parameters = own | {switch.name: switch for switch in switches} | members
    return {name: declared for name, declared in parameters.items() if name not in unused}


class Members(Sequence[TreeEstimator]):
    """An ensemble's trees as estimators, each made when it is asked for."""

    def __init__(self, ensemble: Ensemble, classes: np.ndarray | None) -> None:
        self._ensemble, self._classes = ensemble, classes

    def __len__(self) -> int:
        return self._ensemble.n_trees

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return estimator_of_tree(self._ensemble.member(index), self._classes)

    def __repr__(self) -> str:
        return f"<{len(self)} trees>"


class EnsembleEstimator(Estimator):
    settings_type: ClassVar[type[EnsembleSettings]]

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Grow the trees. A warm start gives the same model as a fresh fit, only sooner."""
        members = {
            name: value
            for name, value in self._values_for(TreeSettings).items()
            if name not in NOT_FOR_MEMBERS
        }
        settings = self.settings_type(
            TreeSettings(**members), **self._values_for(self.settings_type)
        )
        rows, classes = self._training_rows(X, y, sample_weight)
        warm = _WARM_START.check(self.get_params()["warm_start"]) and same_rows(rows, self._rows)
        model = fit_ensemble(rows, settings, self._model if warm else None)
        return self._adopt(model, classes, rows, X)

    @property
    def ensemble_(self) -> Ensemble:
        """The fitted model, for the functions of `treeyard.ensembles`."""
        return self._fitted()

    @property
    def estimators_(self) -> Members:
        """The trees. With one per class, round r and class k are at r × n_classes + k."""
        return Members(self.ensemble_, getattr(self, "classes_", None))

    @property
    def n_estimators_(self) -> int:
        """The rounds that predictions use: fewer if AdaBoost ended or `choose_trees` chose."""
        return self.ensemble_.n_used

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each input's share of the impurity that the trees remove."""
        return self.ensemble_.importance()

    def staged_predict(self, X: Any) -> Iterator[np.ndarray]:
        """The predictions after each round, including those past `n_estimators_`."""
        return map(self._decide, self.ensemble_.staged_values(self._table(X)))


class EnsembleClassifier(EnsembleEstimator, Classifier):
    def staged_predict_proba(self, X: Any) -> Iterator[np.ndarray]:
        """The probabilities after each round."""
        return self.ensemble_.staged_values(self._table(X))


class Bagged(EnsembleEstimator):
    """With `oob_score=True`, rows that every sample held are skipped and their values are NaN."""

    settings_type = BaggingSettings
    oob_score_: float
    oob_decision_function_: np.ndarray
    oob_prediction_: np.ndarray

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Grow the trees, and score the out-of-bag rows if `oob_score` is set."""
        wanted = _OOB_SCORE.check(self.get_params()["oob_score"])
        super().fit(X, y, sample_weight)
        if not wanted or (rows := self._rows) is None:
            return self
        values = self._model.out_of_bag(rows)
        predictions = assessment.Predictions.of(rows, values)
        if not len(predictions):
            raise TreeyardError("No tree left a row out. Raise n_estimators, or drop oob_score.")
        self.oob_score_ = self._score_of(predictions)
        if rows.target.classes:
            self.oob_decision_function_ = values
        else:
            self.oob_prediction_ = values[:, 0]
        return self


class BaggingClassifier(Bagged, EnsembleClassifier):
    """Trees on bootstrap samples of the rows, for classes."""

    parameters = _parameters(BaggingSettings(n_estimators=10), "classification", ["max_features"])


class BaggingRegressor(Bagged, Regressor):
    """Trees on bootstrap samples of the rows, for numbers."""

    parameters = _parameters(BaggingSettings(n_estimators=10), "regression", ["max_features"])


class ForestClassifier(Bagged, EnsembleClassifier):
    """A random forest for classes: bagging, with inputs drawn afresh at each split."""

    parameters = _parameters(BaggingSettings(TreeSettings(max_features="sqrt")), "classification")


class ForestRegressor(Bagged, Regressor):
    """A random forest for numbers. As in scikit-learn, the default draws every input; R's
    randomForest uses `max_features="third"`."""

    parameters = _parameters(BaggingSettings(TreeSettings(max_features=1.0)), "regression")


class AdaBoostClassifier(EnsembleClassifier):
    """AdaBoost (SAMME): each tree is grown on rows reweighted towards earlier mistakes."""

    settings_type = AdaBoostSettings
    parameters = _parameters(AdaBoostSettings(), "classification")

    @property
    def estimator_weights_(self) -> np.ndarray:
        """Each tree's say in the vote."""
        return self._fitted().says

    @property
    def estimator_errors_(self) -> np.ndarray:
        """Each tree's weighted error."""
        return self._fitted().errors


class BoostingClassifier(EnsembleClassifier):
    """Gradient boosting for classes, on the log-loss. Its trees are regression trees."""

    settings_type = BoostingSettings
    parameters = _parameters(BoostingSettings(), "classification")


class BoostingRegressor(EnsembleEstimator, Regressor):
    """Gradient boosting for numbers, on the squared error."""

    settings_type = BoostingSettings
    parameters = _parameters(BoostingSettings(), "regression")


def estimator_of_ensemble(model: Ensemble, classes: np.ndarray | None) -> EnsembleEstimator:
    """An estimator around an ensemble that was fitted elsewhere."""
    settings, classifies = model.settings, bool(model.target.classes)
    kind: type[EnsembleEstimator]
    if isinstance(settings, AdaBoostSettings):
        kind = AdaBoostClassifier
    elif isinstance(settings, BoostingSettings):
        kind = BoostingClassifier if classifies else BoostingRegressor
    elif settings.tree.max_features is None:
        kind = BaggingClassifier if classifies else BaggingRegressor
    else:
        kind = ForestClassifier if classifies else ForestRegressor
    values = vars(settings.tree) | vars(settings)
    estimator = kind(**{name: values[name] for name in kind.parameters if name in values})
    return estimator._adopt(model, classes, None, None)
