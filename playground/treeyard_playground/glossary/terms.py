"""Every term of the glossary."""

from __future__ import annotations

from typing import NamedTuple

from treeyard.wording import no_such


class Term(NamedTuple):
    """`aliases` are other words that lead to it."""

    name: str
    meaning: str
    aliases: tuple[str, ...] = ()


def _term(names: str, meaning: str) -> Term:
    name, *aliases = names.split(", ")
    return Term(name, " ".join(meaning.split()), tuple(aliases))


TERMS = (
    _term("Accuracy", """The share of rows given the right class. When one class is rare, always
        naming the other scores well, so compare it with that baseline."""),
    _term("AdaBoost", """Boosting that gives more weight to the rows that the last tree got wrong.
        The trees then vote, and the more accurate ones count for more."""),
    _term("AUC", """The area under the ROC curve: the chance that a random positive row scores
        higher than a random negative one, with a tie counting half. Guessing gives 0.5."""),
    _term("Bagging", """Growing many deep trees, each on its own bootstrap sample, and averaging
        them. More trees make the average steadier and do not cause overfitting."""),
    _term("Baseline", """A model that ignores the inputs and always gives the commonest class, or
        the mean. A tree that cannot beat it has learnt nothing."""),
    _term("Bonferroni adjustment, Bonferroni", """Multiplying a p-value by the number of splits that
        the input could have made, so that an input gains nothing by having more tries."""),
    _term("Boosting", """Adding small trees one after another, each correcting the ones before.
        Too many rounds can overfit. AdaBoost and gradient boosting are two kinds."""),
    _term("Bootstrap sample", """As many rows as the table has, drawn from it with replacement.
        Some come up several times, and about 37% not at all."""),
    _term("C4.5", """Quinlan's successor to ID3. It adds gain ratio, numeric inputs, missing values
        and pruning, and requires at least two branches of a split to have several rows."""),
    _term("CART", """Classification and regression trees: two-way splits chosen by Gini or variance,
        then cost-complexity pruning. scikit-learn and rpart both follow it."""),
    _term("CHAID", """A method that merges an input's levels until those left differ significantly,
        splits on the input with the smallest adjusted p-value, and stops when none is small."""),
    _term("Chi-square test, chi-square", """A test of whether branches differ in their mix of
        classes. It adds up (observed − expected)² ÷ expected over a table of counts."""),
    _term("Confusion matrix", """A table that counts rows by actual and predicted class. A false
        positive is a negative row called positive; a false negative is a positive row missed."""),
    _term("Cost-complexity pruning, cost-complexity", """Choosing the subtree with the lowest
        training risk + α × leaves. A higher α gives a smaller tree. rpart's cp is α as a share of
        the root's risk."""),
    _term("Criterion", """The score by which splits are compared at a node, such as Gini gain. The
        split with the best score is made."""),
    _term("Cross-validation, cross-validated, folds", """Dividing the training rows into folds,
        fitting on all but one and scoring on that one, in turn. It estimates the error on new
        rows without using the test rows."""),
    _term("Cut", """The value of a numeric input at which a split divides the rows, also called its
        threshold."""),
    _term("Cut-off", """The probability at or above which a row is called positive. Moving it trades
        false positives against false negatives, and leaves the model as it is."""),
    _term("Depth", """The number of questions on the longest path from the root to a leaf. An input
        can be asked about again, so the depth may exceed the number of inputs."""),
    _term("Ensemble, ensembles", """Many trees that predict together, as in bagging, a random forest
        or boosting."""),
    _term("Entropy", """Impurity in bits: −Σ p log₂ p over the classes' shares p. It is 0 for a pure
        node and 1 for an even mix of two classes."""),
    _term("F-test", """A test of whether branches differ in their means: the variation between them
        over the variation within them. It needs a numeric target."""),
    _term("Gain, information gain", """A node's impurity minus the mean impurity of its branches,
        weighted by their sizes. With entropy it is called information gain."""),
    _term("Gain ratio, IGR, split information", """IGR, or information gain ratio: the gain
        divided by split information, which is the entropy of the branch sizes. It handicaps splits
        with many small branches."""),
    _term("Gini impurity, Gini", """1 − Σ p² over the classes' shares p: the chance of mislabelling
        a random row if its label is drawn at random from the node's mix."""),
    _term("Gradient boosting", """Boosting that fits each tree to the residuals of those before, and
        adds a fraction of it, the learning rate, to the prediction."""),
    _term("ID3", """An early method: one branch per level, on the input with the highest information
        gain, which is the one that leaves the lowest weighted entropy."""),
    _term("Impurity, pure", """How mixed a node's targets are: Gini or entropy for classes, variance
        for numbers. A pure node, in which all rows agree, has none."""),
    _term("Input", """A column that the model may ask about, also called a feature, predictor or
        attribute. The values of a categorical input are its levels."""),
    _term("Leaf, leaves", """A node with no children. It makes the prediction for the rows that
        reach it: its training rows' commonest class, or their mean."""),
    _term("Learning rate, shrinkage", """The fraction of each boosted tree that is added to the
        prediction. A lower rate needs more rounds, and often predicts better."""),
    _term("Level, nominal, ordinal", """One category of an input, such as an island. Nominal levels
        have no order and may be grouped in any way. Ordinal ones, such as low, medium and high,
        stay in their order."""),
    _term("Lift", """How many times more positives there are among the top-ranked rows than among
        as many rows picked at random."""),
    _term("Log-loss", """The mean of −ln p, where p is the probability given to a row's true class.
        Lower is better, and a confident mistake costs most."""),
    _term("Logworth", """−log₁₀ of a p-value, so that p = 0.001 is a logworth of 3. Higher means
        stronger evidence. It is not the test statistic."""),
    _term("MAE", """Mean absolute error: the mean size of a residual, in the target's own units. A
        few large errors sway it less than they do RMSE."""),
    _term("Missing value, missing", """An empty cell. A tree can send such rows to the side that
        scores best, to a branch of their own, by a surrogate, or down every branch in parts."""),
    _term("MSE", """Mean squared error: the mean of the squared residuals. Lower is better."""),
    _term("Node, root", """A group of rows in the tree. The root holds them all, and a split sends a
        node's rows along its branches to its children."""),
    _term("One-standard-error rule, standard error, 1-SE", """Taking the smallest tree whose
        cross-validated error is within one standard error of the lowest, since a smaller gap may
        well be luck."""),
    _term("Out-of-bag", """Scoring each training row by only those trees whose bootstrap samples
        left it out. It estimates the error on new rows at no extra cost."""),
    _term("Overfitting, overfit", """Learning the accidents of the training rows along with their
        pattern, so that the training score rises while the score on new rows falls. A model too
        simple to follow the pattern underfits."""),
    _term("p-value", """The chance of a difference at least this large if there were really none.
        A difference is called significant when p is below a chosen level, such as 0.05."""),
    _term("Positive class, positive", """The class to be found, such as the customers who will
        default. Precision, recall, ROC and lift all refer to it."""),
    _term("Precision", "Of the rows called positive, the share that really are."),
    _term("Pruning, pruned", """Removing branches from a grown tree. Stopping the growth early
        instead, by a limit on depth, size or gain, is called pre-pruning."""),
    _term("R²", """The share of the target's variance that the predictions explain: 1 is perfect,
        0 is no better than the mean, and below 0 is worse."""),
    _term("Random forest, forest", """Bagging in which every split may use only a fresh random few
        of the inputs, so that the trees differ more. It predicts classes or numbers."""),
    _term("Recall, sensitivity", """Of the rows that really are positive, the share that the model
        finds. It is also called the true positive rate."""),
    _term("Residual, residuals", "A row's actual value minus the model's prediction for it."),
    _term("RMSE", """Root mean squared error: the typical size of a residual, in the target's own
        units. Lower is better."""),
    _term("ROC curve, ROC", """Recall against the share of negative rows wrongly called positive,
        with a point for every cut-off. Guessing follows the diagonal."""),
    _term("rpart", """R's usual program for CART trees. Unlike scikit-learn it prunes by default,
        and routes rows with missing values by surrogates."""),
    _term("Specificity", """Of the rows that really are negative, the share that the model calls
        negative."""),
    _term("Surrogate split, surrogate, stand-in splits", """A split on another input that divides
        the rows most nearly as the real one does. It routes rows that lack the real input."""),
    _term("Target", "The column to predict: classes (classification) or numbers (regression)."),
    _term("Test rows", """Rows set aside before any fitting, to report how the final model does on
        new data. Choosing a model by its test score makes that score too hopeful."""),
    _term("Training rows", """The rows that a model learns from. Its score on them flatters it."""),
    _term("Validation rows", """Training rows held back from growing, to choose between settings or
        subtrees. The test rows stay untouched."""),
    _term("Variance", """The mean squared distance of a node's targets from their mean: the impurity
        of a regression tree."""),
    _term("Within noise", """A gap between two scores that luck in the choice of test rows could
        explain. It does not show that the models are equally good."""),
)  # fmt: skip

BY_WORD = {word.lower(): term for term in TERMS for word in (term.name, *term.aliases)}


def find_term(word: str) -> Term:
    if word.lower() not in BY_WORD:
        raise no_such("glossary term", word, BY_WORD)
    return BY_WORD[word.lower()]
