"""From labels to what a network learns, and from its scores back to answers."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class Scorer(nn.Module):
    """Its scores are a logit for each class, or one standardised number."""

    centre: Tensor
    spread: Tensor

    def __init__(self, class_count: int, sound: int | None) -> None:
        super().__init__()
        self.class_count, self.sound, self.findings = class_count, sound, dict[str, Any]()
        self.register_buffer("centre", torch.zeros((), dtype=torch.float64))
        self.register_buffer("spread", torch.ones((), dtype=torch.float64))

    def standardise_for(self, targets: NDArray[np.number]) -> None:
        if not self.class_count:
            self.centre.fill_(float(targets.mean()))
            self.spread.fill_(float(targets.std()) or 1)

    def wanted(self, targets: NDArray[np.number]) -> Tensor:
        """Row, output: the scores to learn."""
        given = torch.from_numpy(targets).to(self.centre.device)
        if self.class_count:
            return torch.eye(self.class_count, device=given.device)[given]
        return ((given - self.centre) / self.spread).float()[:, None]

    def output(self, scores: Tensor) -> Tensor:
        """Numbers, or probabilities along the last axis."""
        return scores.double().softmax(-1) if self.class_count else self.centre + self.spread * scores[..., 0]

    def direction(self, scores: Tensor, sound: int | None) -> Tensor:
        """What a map explains: the likeliest defect against sound, or else the answer against the others."""
        if not self.class_count:
            return torch.ones_like(scores)
        each = torch.eye(len(scores), device=scores.device)
        if sound is None:
            return each[scores.argmax()] - 1 / len(scores)
        return each[scores.masked_fill(each[sound].bool(), -torch.inf).argmax()] - each[sound]
