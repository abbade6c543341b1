"""`random_forest`: Breiman's random forest (2001), grown by scikit-learn and kept as plain arrays."""

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from mlmodels.cases import Progress
from mlmodels.chemometrics.calibration import calibrate_on_folds
from mlmodels.chemometrics.fitting import on_rows
from mlmodels.chemometrics.layers import MAX_TREE_DEPTH, Arrays, Forest, Linear
from mlmodels.chemometrics.operators import Floats
from mlmodels.chemometrics.predictor import SpectralPredictor, apply, build
from mlmodels.chemometrics.preprocessing import Fold, Preprocessed
from mlmodels.chemometrics.rows import Rows, part
from mlmodels.registry.spectra import RandomForestOptions

__all__ = ["build", "fit"]

MOST_LEAVES = 1024
CALIBRATION_TREES = 30
_TREES_AT_ONCE = 15


@on_rows
def fit(rows: Rows, options: RandomForestOptions, progress: Progress) -> SpectralPredictor:
    preprocessed = Preprocessed(rows, options, part(progress, 0, 0.3))

    def layers(features: Floats, rows: Rows, trees: int, progress: Progress) -> list[Arrays]:
        if options.projection != "pls":
            return [as_layer(grow(features, rows, trees, progress))]
        widen = _with_linear_answers(features, rows)
        return [widen, as_layer(grow(apply([widen], features), rows, trees, progress))]

    def held_out(fold: Fold) -> Floats:
        trees = min(options.trees, CALIBRATION_TREES)
        small = layers(fold.training_features, fold.training, trees, part(progress, 0.3, 0.3))
        return apply(small, fold.held_out_features)

    calibration = calibrate_on_folds(preprocessed.folds, held_out) if rows.class_count else None
    forest = layers(preprocessed.features, rows, options.trees, part(progress, 0.3, 1))
    return SpectralPredictor([[*preprocessed.chain, *forest]], calibration, preprocessed.findings)


def _with_linear_answers(scores: Floats, rows: Rows) -> Linear:
    """Adds PLS's own answers to its scores. Trees cut one axis at a time, so they follow a sum badly."""
    weight = np.hstack([np.eye(scores.shape[1]), np.linalg.lstsq(scores, rows.responses)[0]])
    return Linear(weight=weight, bias=np.zeros(weight.shape[1]))


def grow(
    features: Floats, rows: Rows, trees: int, progress: Progress, smallest_leaf: int = 1
) -> RandomForestRegressor:
    """The squared error of one-hot classes is the Gini impurity, so one forest serves either target."""
    width = features.shape[1]
    forest = RandomForestRegressor(
        max_features=max(int(np.sqrt(width)), min(width * 2 // 3, 16)),
        max_depth=MAX_TREE_DEPTH,
        max_leaf_nodes=MOST_LEAVES,
        min_samples_leaf=smallest_leaf,
        warm_start=True,
        random_state=rows.seed % 2**32,
    )
    for grown in range(0, trees, _TREES_AT_ONCE):
        progress(grown / trees, "Growing trees")
        forest.set_params(n_estimators=min(trees, grown + _TREES_AT_ONCE))
        forest.fit(features, rows.responses if rows.class_count > 1 else rows.responses[:, 0])
    return forest


def as_layer(forest: RandomForestRegressor) -> Forest:
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for tree, root in zip(trees, roots, strict=True):
        pairs = np.column_stack([tree.children_left, tree.children_right])
        children.append(root + np.where(pairs < 0, np.arange(tree.node_count)[:, None], pairs))
    return Forest(
        roots=roots,
        feature=np.concatenate([tree.feature for tree in trees]).clip(0),
        threshold=np.concatenate([tree.threshold for tree in trees]),
        next_node=np.concatenate(children).ravel(),
        value=np.concatenate([tree.value[:, :, 0] for tree in trees]),
    )
