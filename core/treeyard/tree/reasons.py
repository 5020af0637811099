"""Why a node is a leaf."""

from __future__ import annotations

from enum import IntEnum


class Stop(IntEnum):
    """The numbers are stored in model files, so they never change."""

    NONE = 0
    PURE = 1
    DEPTH = 2
    SMALL = 3
    EMPTY = 4
    IDENTICAL = 5
    LEAF_SIZE = 6
    NO_GAIN = 7
    LOW_GAIN = 8
    NOT_SIGNIFICANT = 9
    INPUTS_USED = 10
    LEAF_COUNT = 11
    VALIDATION = 12
    NOT_GROWN = 13
    BY_HAND = 14
    COST_COMPLEXITY = 15
    REDUCED_ERROR = 16
    PESSIMISTIC = 17
    NO_FEWER_ERRORS = 18
    LEVEL_SPLIT = 19

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]


_SENTENCES = {
    Stop.NONE: "This node is split.",
    Stop.PURE: "Every row here has the same target, so there is nothing left to separate.",
    Stop.DEPTH: "The depth limit is reached.",
    Stop.SMALL: "It has too few rows to be split under the size limits.",
    Stop.EMPTY: "No training row came here, so it predicts what its parent does.",
    Stop.IDENTICAL: "No input tells its rows apart.",
    Stop.LEAF_SIZE: "No split separates its rows while leaving enough of them in each branch.",
    Stop.NO_GAIN: "No single split gains anything, though two in a row still might.",
    Stop.LOW_GAIN: "The best split gains less than the minimum.",
    Stop.NOT_SIGNIFICANT: "No split is statistically significant.",
    Stop.INPUTS_USED: "Every input has already been used on the way here.",
    Stop.LEAF_COUNT: "The leaf limit was spent on better splits elsewhere.",
    Stop.VALIDATION: "The best split does not lower the error on the validation rows.",
    Stop.NOT_GROWN: "It has not been split yet.",
    Stop.BY_HAND: "Its branches were pruned by hand.",
    Stop.COST_COMPLEXITY: "Its branches were pruned: they saved too little for their leaves.",
    Stop.REDUCED_ERROR: "Its branches were pruned: they did no better on the validation rows.",
    Stop.PESSIMISTIC: "Its branches were pruned: their pessimistic error estimate was no lower.",
    Stop.NO_FEWER_ERRORS: "C4.5 drops branches that do not lower the training errors.",
    Stop.LEVEL_SPLIT: "No split that every node at this depth could share separates more rows.",
}
