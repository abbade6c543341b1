"""What the networks on a fruit's square share: all but their layers."""

import math
from typing import Any, ClassVar, Self

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from datasets.limits import MAX_BANDS
from mlmodels.device import best_device, device_of
from mlmodels.framing import Frame, Square
from mlmodels.inputs import Inputs
from mlmodels.lesson import Lesson
from mlmodels.networks.augmentation import Augmentation, variation_between_fruit
from mlmodels.networks.descent import Plan, descend
from mlmodels.networks.examples import Views
from mlmodels.networks.features import PixelFeatures
from mlmodels.networks.grad_cam import grad_cam
from mlmodels.networks.mapped import MappedNetwork
from mlmodels.networks.score_cam import ScoreCam, masked_scores
from mlmodels.networks.scorer import Scorer
from mlmodels.registry.cubes import CubeOptions
from mlmodels.shelf import Shelf
from mlmodels.split_rule import MAX_CLASSES

_STEPS, _FEWEST_EPOCHS, _MOST_EPOCHS = 360, 8, 60


class _Config(BaseModel):
    bands: int = Field(ge=1, le=MAX_BANDS)
    class_count: int = Field(ge=0, le=MAX_CLASSES)
    sound: int | None = Field(None, ge=0)
    options: dict[str, Any]


class CropPredictor(Scorer):
    """One fruit's square to its number, or its probabilities."""

    OPTIONS: ClassVar[type[CubeOptions]]
    SCORE_CAM: ClassVar[type[ScoreCam]] = ScoreCam
    TURNS: ClassVar[bool] = True  # augmenting turns the fruit
    SOUND_FIRST: ClassVar[bool] = False  # it learns to find defects before it learns to tell them apart

    def __init__(self, config: _Config) -> None:
        super().__init__(config.class_count, config.sound)
        self.config = config.model_dump()
        self.options = self.OPTIONS.model_validate(config.options)
        snv = self.options.preprocessing == "snv"
        self.features = PixelFeatures(config.bands, self.options.components, snv=snv)
        self.network = self.new_network(self.features.channels, max(1, config.class_count))

    def new_network(self, channels: int, outputs: int) -> MappedNetwork:
        raise NotImplementedError

    @classmethod
    def frame(cls, options: CubeOptions) -> Frame:
        return Frame(options.side, options.enlarge, turnable=options.augment and cls.TURNS)

    @classmethod
    def build(cls, config: dict[str, Any]) -> Self:
        """An empty predictor to load a state into. It has no storage, so no config can fill the memory."""
        with torch.device("meta"):
            return cls(_Config.model_validate(config))

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        options, squares, targets, sound = lesson.options, lesson.inputs.items, lesson.targets, lesson.sound
        config = _Config(
            bands=lesson.accepts.bands, class_count=len(lesson.classes), sound=sound, options=dict(options)
        )
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(options.seed)
            predictor = cls(config).to(best_device())
        predictor.standardise_for(targets)
        usual = squares if sound is None else squares[np.flatnonzero(targets == sound)]
        predictor.features.fit(squares, usual, lesson.accepts.grid, options.seed)
        curves = predictor._descend(lesson)
        steps = ["SNV" if predictor.features.snv else "first derivative, vector normalisation"]
        steps += [f"{predictor.features.components} MNF components"] * bool(options.components)
        predictor.findings = {
            "curves": curves,
            "preprocessing": ", ".join(steps),
            "settings": {"epochs": len(curves["epochs"])},
        }
        return predictor

    def forward(self, square: Square) -> Tensor:
        return self.answer(self.features(square)[None])[0]

    def answer(self, images: Tensor) -> Tensor:
        """Numbers (batch,) or probabilities (batch, class). The images are zero off the fruit."""
        return self.output(self.network(images))

    def explain(self, square: Square, sound: int | None, kind: str) -> tuple[Tensor, Tensor]:
        """The output, and its map (side, side)."""
        scores, heat = self.heat(self.features(square), sound, kind)
        return self.output(scores), heat

    def heat(self, image: Tensor, sound: int | None, kind: str) -> tuple[Tensor, Tensor]:
        """The network's scores, and the map."""
        if kind == "score_cam":
            cam = self.SCORE_CAM(self.network, image)
            return cam.scores, cam.heat(self.direction(cam.scores, sound), self.options.score_cam)
        maps = self.network.maps(image[None]).requires_grad_()
        with torch.enable_grad():
            [scores] = self.network.from_maps(maps, image[None])
            [heat] = grad_cam(maps, scores @ self.direction(scores, sound), (len(image), len(image)))
        return scores.detach(), heat

    def without(self, square: Square, removed: Tensor) -> Tensor:
        """The output for each of `removed` (mask, side, side), whose pixels become the usual one."""
        image = self.features(square)
        outline = torch.arange(image.shape[2]) == (image.shape[2] - 1 if self.features.snv else -1)
        kept = ~removed[..., None] | outline
        return self.output(masked_scores(self.network, image, kept.to(image.device)))

    def preprocessed(self, square: Square) -> Tensor:
        return self.features.correct(square)[0].mean(0)

    def gradients(self, square: Square, sound: int | None) -> tuple[Tensor, Tensor]:
        """Each pixel's corrected spectrum, and the gradient there of the score that a map explains."""
        corrected, aside = self.features.correct(square)
        with torch.enable_grad():
            channels = self.features.standardise(corrected.requires_grad_(), aside)
            [scores] = self.network(self.features.lay_out([channels], square.inside)[None])
            [gradient] = torch.autograd.grad(scores @ self.direction(scores, sound), corrected)
        return corrected.detach(), gradient

    def _descend(self, lesson: Lesson) -> dict[str, list[float]]:
        options, network, views = self.options, self.network, self._views(lesson.inputs, lesson.classes)
        augmentation = None
        if options.augment:
            variation = variation_between_fruit(views.images, views.wanted, views.sure_rows)
            augmentation = Augmentation(variation, self._neutral(), turns=self.TURNS)
        training = views.examples(network, augmentation)
        watched = lesson.watched and self._views(lesson.watched, lesson.classes).examples(network, None)
        batches = math.ceil(len(training.wanted) / Plan.batch)
        plan = Plan(
            epochs=options.epochs or int(np.clip(_STEPS // batches, _FEWEST_EPOCHS, _MOST_EPOCHS)),
            seed=options.seed,
            early_stop=options.early_stopping,
            sound_first=self.sound if self.SOUND_FIRST else None,
            plain=options.optimiser == "adam",
        )
        optimiser = torch.optim.AdamW(
            network.parameters(), options.learning_rate, weight_decay=0 if plan.plain else 0.05, fused=True
        )
        return descend(network, optimiser, training, watched or None, plan, lesson.progress)

    def _views(self, inputs: Inputs, classes: list[str]) -> Views:
        images = Shelf()
        for square in inputs.items:
            images.append(self.features(square).cpu().numpy())
        return Views(inputs, images, self.wanted(inputs.targets(classes)), self.sound)

    def _neutral(self) -> Tensor:
        """The right answer for an image with no evidence in it."""
        if not self.class_count:
            return torch.zeros(1, device=device_of(self))
        each = torch.eye(self.class_count, device=device_of(self))
        return each.mean(0) if self.sound is None else each[self.sound]
