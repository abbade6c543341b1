"""Fits `cnn_lstm`: its head on cached features and then, if asked, the whole network on the pictures."""

import copy
import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from mlmodels.checkpoints import Curves
from mlmodels.chemometrics.rows import part
from mlmodels.device import best_device
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.methods.cnn_lstm import CnnLstm, Config
from mlmodels.networks.descent import Examples, Plan, descend
from mlmodels.views.sightings import Sighting, padded, sightings_in, varied

# One fruit's features. The generator comes only in training, to augment with.
Features = Callable[[Sighting, np.random.Generator | None], Tensor]

_HEAD_STEPS, _HEAD_EPOCHS, _HEAD_BATCH, _HEAD_RATE = 240, (10, 40), 16, 0.003
_TUNING_EPOCHS, _TUNING_BATCH, _TUNING_RATE = 20, 4, 3e-5
_WIDE_LAYERS, _WIDE_BOOST = (
    ("direct", "narrow"),
    10,
)  # their inputs are scaled down, so they take longer steps
_MOST_AT_ONCE = 2000  # cases, to standardise on and for ridge regression


def fit(lesson: Lesson) -> CnnLstm:
    options, sightings = lesson.options, sightings_in(lesson.inputs)
    config = Config(
        modalities=len(lesson.accepts.modalities),
        one_view=len(lesson.accepts.views) == 1,
        class_count=len(lesson.classes),
        sound=lesson.sound,
        options=options,
    )
    encoder = copy.deepcopy(sightings[0].encoder) if options.fine_tune else sightings[0].encoder
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(options.seed)
        network = CnnLstm(config, encoder).to(best_device())
    network.standardise_for(lesson.targets)
    # The study trains everything at once. Otherwise the head comes first, so that it does not wreck the CNN.
    at_once = options.fine_tune and (options.preset == "paper" or options.weights == "random")
    curves = {} if at_once else _fit_head(network, lesson)
    if options.fine_tune:
        curves = _fine_tune(network, lesson, at_once)
    network.findings = {"curves": curves, "settings": {"epochs": len(curves["epochs"])}}
    return network


def _fit_head(network: CnnLstm, lesson: Lesson) -> Curves:
    options, head, sightings = lesson.options, network.head, sightings_in(lesson.inputs)
    stride = math.ceil(len(sightings) / _MOST_AT_ONCE)
    some = sightings[::stride]
    head.standardise_for(
        torch.cat([one.features[0] for one in some]), torch.cat([one.present for one in some])
    )
    is_last = not options.fine_tune  # the options for the schedule apply to the last stage
    rate, batch = (
        (is_last and options.learning_rate) or _HEAD_RATE,
        (is_last and options.batch) or _HEAD_BATCH,
    )
    usual_epochs = int(np.clip(_HEAD_STEPS * batch // len(sightings), *_HEAD_EPOCHS))
    groups = [
        {"params": layer.parameters(), "lr": rate * (_WIDE_BOOST if name in _WIDE_LAYERS else 1)}
        for name, layer in head.named_children()
    ]

    def cached(one: Sighting, random: np.random.Generator | None) -> Tensor:
        return one.features[0 if random is None else random.integers(len(one.features))]

    plan = Plan(
        epochs=(is_last and options.epochs) or usual_epochs,
        seed=options.seed,
        batch=batch,
        early_stop=False,
        plain=options.preset == "paper",
    )
    progress = part(lesson.progress, 0, 1 if is_last else 0.02)
    optimiser = torch.optim.Adam(groups, fused=True)
    training, watched = _examples(network, lesson, cached)
    curves = descend(head, optimiser, training, watched, plan, progress)
    if head.ring:
        features, present = padded([one.features[0] for one in some]), padded([one.present for one in some])
        wanted = training.wanted[::stride]
        head.average_with_ridge(features.to(wanted), present.to(wanted), wanted)
    return curves


def _fine_tune(network: CnnLstm, lesson: Lesson, at_once: bool) -> Curves:
    options, encoder = lesson.options, network.encoder.requires_grad_(True)

    def afresh(one: Sighting, random: np.random.Generator | None) -> Tensor:
        # A fitted head relies on the pretrained batch statistics, which one fruit's pictures would upset.
        encoder.train(random is not None and options.weights == "random")
        return encoder(varied(one.squares(), random) if random and options.augment else one.squares())

    plan = Plan(
        epochs=options.epochs or _TUNING_EPOCHS,
        seed=options.seed,
        batch=options.batch or _TUNING_BATCH,
        early_stop=options.preset != "paper",
        plain=options.preset == "paper",
    )
    rate = options.learning_rate or (_HEAD_RATE / 10 if at_once else _TUNING_RATE)
    optimiser = torch.optim.Adam(network.parameters(), rate, fused=True)
    return descend(
        network, optimiser, *_examples(network, lesson, afresh), plan, part(lesson.progress, 0.02, 1)
    )


def _examples(network: CnnLstm, lesson: Lesson, features: Features) -> tuple[Examples, Examples | None]:
    """To train on, and to watch."""

    def examples(inputs: Inputs) -> Examples:
        sightings, firsts = sightings_in(inputs), [rows[0] for rows in inputs.rows_by_case]
        wanted = network.wanted(inputs.targets(lesson.classes)[firsts])

        def score(rows: list[int], random: np.random.Generator | None) -> tuple[Tensor, Tensor]:
            found = padded([features(sightings[row], random) for row in rows]).to(wanted)
            present = padded([sightings[row].present for row in rows]).to(wanted)
            return network.scores(found, present), wanted[rows]

        return Examples(wanted, inputs.samples[firsts], score)

    return examples(lesson.inputs), examples(lesson.watched) if lesson.watched else None
