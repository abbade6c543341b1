"""The base learners, rearranged to answer a whole frame. Each takes (feature, pixel) to (class, pixel)."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from mlmodels.chemometrics.layers import MAX_TREE_DEPTH, TINY, Angles, Forest, Kernel

LEVELS = 256  # a forest on pixels reads each feature as one byte

_CACHED_BYTES = 2**18
_LEAST_EXPONENT = -60.0  # below it, exp makes denormal numbers, which are very slow


class Ballot:
    """Counts a forest's votes without walking its trees.

    A leaf is a box. For each feature and level, one row of bits says which leaves' boxes hold it. The AND of
    a pixel's rows leaves one bit for each tree, and a class's votes are the bits left among its leaves.
    """

    def __init__(self, forest: Forest, features: int) -> None:
        low, high, leaves = _boxes(forest, features)
        votes, classes = forest.value.numpy()[leaves].argmax(1), forest.value.shape[1]
        self.trees, self.rest = len(forest.roots), int(np.bincount(votes).argmax())
        levels = np.arange(LEVELS, dtype=np.int16)[:, None]
        tables = []
        for voted in range(classes):
            # The class with most leaves needs none: it gets the votes that are left.
            own = (votes == voted) & (voted != self.rest)
            bits = np.stack(
                [np.packbits((low[own, f] <= levels) & (levels <= high[own, f]), 1) for f in range(features)]
            )
            tables.append(np.pad(bits, ((0, 0), (0, 0), (0, -bits.shape[2] % 8))).view(np.uint64))
        self.table = np.concatenate(tables, 2)  # feature, level, word
        self.classes = np.eye(classes, dtype=np.float32).repeat([one.shape[2] for one in tables], 0)

    def __call__(self, levels: NDArray[np.int64]) -> Tensor:
        counts = np.empty((levels.shape[1], len(self.classes)), np.uint8)
        step = _CACHED_BYTES // (8 * len(self.classes) + 8) + 1
        for start in range(0, len(counts), step):
            first, *others = levels[:, start : start + step]
            alive = self.table[0].take(first, 0)
            for table, level in zip(self.table[1:], others, strict=True):
                alive &= table.take(level, 0)
            np.bitwise_count(alive, out=counts[start : start + step])
        shares = torch.from_numpy(self.classes).T @ torch.from_numpy(counts).float().T / self.trees
        shares[self.rest] = 1 - shares.sum(0)
        return shares


def _boxes(forest: Forest, features: int) -> tuple[NDArray[np.int16], NDArray[np.int16], NDArray[np.intp]]:
    """The lowest and highest level of each feature in each leaf, and the leaves."""
    children, feature = forest.next_node.numpy().reshape(-1, 2), forest.feature.numpy()
    last_left = np.floor(forest.threshold.numpy())
    low = np.zeros((len(children), features), np.int16)
    high = np.full_like(low, LEVELS - 1)
    is_leaf, nodes = children[:, 0] == np.arange(len(children)), forest.roots.numpy()
    for _ in range(MAX_TREE_DEPTH):
        nodes = np.unique(nodes[~is_leaf[nodes]])
        left, right = children[nodes].T
        low[left], low[right], high[left], high[right] = low[nodes], low[nodes], high[nodes], high[nodes]
        high[left, feature[nodes]], low[right, feature[nodes]] = last_left[nodes], last_left[nodes] + 1
        nodes = children[nodes].ravel()
    return low[is_leaf], high[is_leaf], np.flatnonzero(is_leaf)


class Gaussians:
    """An RBF kernel as two products in float32, on blocks that stay in the processor's cache."""

    def __init__(self, kernel: Kernel) -> None:
        centres, lengths = kernel.centres, kernel.centres.square().sum(1, keepdim=True)
        terms = torch.cat([2 * centres, -lengths, -torch.ones_like(lengths)], 1)
        self.terms = (kernel.gamma * terms / np.log(2)).float()  # for exp2, which is quicker than exp
        self.weight, self.bias = kernel.weight.T.float().contiguous(), kernel.bias.float()

    def __call__(self, features: Tensor) -> Tensor:
        lengths = features.square().sum(0, keepdim=True)
        widened = torch.cat([features, torch.ones_like(lengths), lengths])
        sums = [
            self.weight @ (self.terms @ block).clamp_(min=_LEAST_EXPONENT).exp2_()
            for block in widened.split(_CACHED_BYTES // (2 * len(self.terms) + 2) + 1, 1)
        ]
        return torch.cat(sums, 1) + self.bias[:, None]


class Nearness:
    """`Angles` in float32."""

    def __init__(self, angles: Angles) -> None:
        self.references, self.limit = angles.references.T.float(), float(angles.limit)

    def __call__(self, features: Tensor) -> Tensor:
        cosines = self.references @ features * features.square().sum(0).clamp_(min=TINY**2).rsqrt_()
        return cosines.clamp_(-1, 1).acos_().clamp_(max=self.limit).neg_()
