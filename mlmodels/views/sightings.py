"""Labelled cases as `cnn_lstm` takes them. The CNN reads each picture once, for all folds and epochs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from datasets.modality import MODALITY_NAMES, Modality
from datasets.problems import Check, InputError
from mlmodels.accepts import Accepts
from mlmodels.cases import Case, Progress
from mlmodels.inputs import Inputs, needs_pixels
from mlmodels.shelf import Shelf
from mlmodels.views.augmentation import augmented
from mlmodels.views.encoder import Encoder, presence
from mlmodels.views.head import filled
from mlmodels.views.lineup import Lineup, Shot, Squares

_LEVELS = 65535
_MOST_LEFT_OUT = 0.5


@dataclass(frozen=True, eq=False)
class Sighting:
    """One case. Each of its rows in `Inputs.items` holds this same object."""

    encoder: Encoder
    features: Tensor  # copy, view, stream, feature; the first copy is not augmented
    present: Tensor  # view, stream
    row_views: list[int]
    shelf: Shelf | None
    shelved: list[list[int | None]]  # view, modality

    def squares(self) -> Squares:
        """Only where they were kept for fine-tuning."""
        assert self.shelf is not None
        return [
            [None if place is None else self.shelf[place] / np.float32(_LEVELS) for place in pair]
            for pair in self.shelved
        ]

    @property
    def descriptors(self) -> np.ndarray:
        return descriptors(self.features[0], self.present)[self.row_views]


def descriptors(features: Tensor, present: Tensor) -> np.ndarray:
    """A row for each view, by which to judge whether it resembles those in training.

    Half the features do: of the stages', the means, since the peaks scatter enough to let another crop in.
    """
    return filled(features[None, ..., : features.shape[2] // 2], present[None])[0].flatten(1).cpu().numpy()


def sightings_in(inputs: Inputs) -> list[Sighting]:
    return [inputs.items[rows[0]] for rows in inputs.rows_by_case]


def padded(parts: Sequence[Tensor]) -> Tensor:
    """A batch of fruit that differ in their number of views."""
    return pad_sequence(list(parts), batch_first=True)


def varied(squares: Squares, random: np.random.Generator) -> Squares:
    changed = [iter(augmented([one for one in pair if one is not None], random)) for pair in squares]
    return [
        [None if one is None else next(new) for one in pair]
        for pair, new in zip(squares, changed, strict=True)
    ]


def lineup_of(case: Case, accepts: Accepts, encoder: Encoder) -> Lineup:
    shots = []
    for seen in case.observations:
        if seen.load_scan is None:
            raise needs_pixels(f"Sample {case.sample}")
        shots.append(Shot(*seen.load_scan(), seen.view))
    return Lineup.of(shots, accepts.modalities, paired=encoder.streams == 1)


def read(
    cases: Sequence[Case],
    accepts: Accepts,
    encoder: Encoder,
    progress: Progress,
    *,
    copies: int = 0,
    seed: int = 0,
    keep: bool = False,
) -> Inputs:
    """`copies` are augmented. `keep` also holds on to the pictures, on disk once they outgrow memory."""
    cases, warnings = _complete(cases, accepts.modalities)
    shelf, kept, sightings, short = Shelf() if keep else None, [], [], []
    for done, case in enumerate(cases):
        progress(done / len(cases), f"Reading fruit {done + 1} of {len(cases)}")
        try:
            lineup = lineup_of(case, accepts, encoder)
        except InputError as error:
            raise InputError(error.code, f"Sample {case.sample}: {error.detail}") from error
        squares, used = lineup.squares(encoder.side), list(lineup.used())
        random = np.random.default_rng([seed, *case.sample.encode()])  # so that no other fruit has a say
        versions = [squares, *(varied(squares, random) for _ in range(copies))]
        sightings.append(
            Sighting(
                encoder,
                torch.stack([encoder.quickly(version).cpu() for version in versions]),
                presence(squares, encoder.streams),
                [view for view, *_ in used],
                shelf,
                [] if shelf is None else _shelve(squares, shelf),
            )
        )
        observations = tuple(case.observations[lineup.shots.index(shot)] for *_, shot in used)
        kept.append(replace(case, observations=observations))
        short += [case.sample] * bool(lineup.missing(accepts))
    if short:
        detail = f"{_count(short)} lack some of the usual views, and were judged on those that they have."
        warnings.append(Check("missing_view", detail))
    return _inputs(kept, sightings, tuple(warnings))


def seen_by(encoder: Encoder, inputs: Inputs) -> Inputs:
    """The same cases through a fine-tuned CNN."""
    if inputs.items[0].encoder is encoder:
        return inputs
    sightings = [
        replace(one, encoder=encoder, features=encoder.quickly(one.squares()).cpu()[None])
        for one in sightings_in(inputs)
    ]
    return _inputs(inputs.cases, sightings, inputs.warnings)


def _inputs(cases: Sequence[Case], sightings: Sequence[Sighting], warnings: tuple[Check, ...]) -> Inputs:
    items = np.array([one for one in sightings for _ in one.row_views], object)
    return Inputs(cases, np.concatenate([one.descriptors for one in sightings]), items, warnings)


def _shelve(squares: Squares, shelf: Shelf) -> list[list[int | None]]:
    def place(square: np.ndarray) -> int:
        shelf.append((square * _LEVELS).round().astype(np.uint16))
        return len(shelf) - 1

    return [[None if one is None else place(one) for one in pair] for pair in squares]


def _complete(cases: Sequence[Case], modalities: Sequence[Modality]) -> tuple[list[Case], list[Check]]:
    """The cases that have every modality, without their other pictures."""
    complete, lacking = [], []
    for case in cases:
        own = tuple(seen for seen in case.observations if seen.modality in modalities)
        if len({seen.modality for seen in own}) == len(modalities):
            complete.append(replace(case, observations=own))
        else:
            lacking.append(case.sample)
    if not lacking:
        return complete, []
    problem = f"{_count(lacking)} have no {' or no '.join(MODALITY_NAMES[name] for name in modalities)}"
    if len(lacking) > _MOST_LEFT_OUT * len(cases):
        raise InputError(
            "missing_modality",
            f"{problem}. Upload those under the same sample and timepoint, or train on one modality: "
            "set fusion to rgb or xray.",
        )
    return complete, [Check("missing_modality", f"{problem}, and were left out.")]


def _count(samples: Sequence[str]) -> str:
    codes = sorted(set(samples))
    return f"{len(codes):,} fruit ({', '.join(codes[:5])}{', ...' * (len(codes) > 5)})"
