"""Labelled fruit as examples for a network on squares. Their images wait on a shelf."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from mlmodels.inputs import Inputs
from mlmodels.networks.augmentation import Augmentation
from mlmodels.networks.descent import Examples
from mlmodels.shelf import Shelf


@dataclass(frozen=True, eq=False)
class Views:
    """One row for each observation of `inputs`."""

    inputs: Inputs
    images: Shelf
    wanted: Tensor  # row, output: its case's label
    sound: int | None

    def examples(self, network: nn.Module, augmentation: Augmentation | None) -> Examples:
        groups = self._groups()
        firsts = [rows[0] for rows in groups]

        def score(chosen: list[int], random: np.random.Generator | None) -> tuple[Tensor, Tensor]:
            rows = [row for example in chosen for row in groups[example]]
            images, wanted = torch.from_numpy(self.images.stack(rows)).to(self.wanted), self.wanted[rows]
            if augmentation and random:
                images, wanted = augmentation(images, wanted, random)
            scores = network(images)
            if len(rows) == len(chosen):
                return scores, wanted
            sizes = [len(groups[example]) for example in chosen] + [1] * (len(scores) - len(rows))
            leads = (scores - scores[:, self.sound, None]).split(sizes)
            return torch.stack([lead.amax(0) for lead in leads]), wanted[np.cumsum([0, *sizes[:-1]]).tolist()]

        return Examples(self.wanted[firsts], self.inputs.samples[firsts], score)

    @property
    def sure_rows(self) -> list[int]:
        """Those that show what their label says. Among a damaged fruit's sides, the damage itself varies."""
        return [rows[0] for rows in self._groups() if len(rows) == 1]

    def _groups(self) -> list[list[int]]:
        """A damaged fruit's views are one example, since only one need show it. Others stand alone."""
        groups = []
        for rows in self.inputs.rows_by_case:
            damaged = self.sound is not None and not self.wanted[rows[0], self.sound]
            groups += [list(rows)] if damaged else [[row] for row in rows]
        return groups
