"""`evidence`: scores every pixel for each defect, and learns that from the fruit's labels alone."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlmodels.networks.mapped import MappedNetwork, on_fruit
from mlmodels.networks.predictor import CropPredictor
from mlmodels.registry.cubes import EvidenceOptions

_TRAINING_SIDE = 32  # neighbours say much the same, so training skips pixels down to about this many
_MEDIAN_SIDE, _MEDIAN_ROUNDS = 16, 6
_NOTHING = -1e4


class PixelScorer(MappedNetwork):
    """A defect's score is a log-mean-exp of its pixels' scores, and the sound class's is zero.

    Each defect learns its own sharpness: a bruise counts by its worst pixels, and frost by their mean.
    """

    def __init__(self, channels: int, outputs: int, sound: int, width: int) -> None:
        super().__init__()
        self.sound = sound
        self.own, self.against_fruit = nn.Linear(channels, width), nn.Linear(channels, width, bias=False)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.defects = nn.Linear(width, outputs - 1)
        self.log_sharpness = nn.Parameter(torch.zeros(outputs - 1))

    def maps(self, images: Tensor) -> Tensor:
        step, inside = self._step(images), on_fruit(images)
        # A mean over the nearest pixels, so that neither noise nor a speck is evidence.
        sums, counts = (
            functional.avg_pool2d(part.permute(0, 3, 1, 2), 3, step, padding=1).permute(0, 2, 3, 1)
            for part in (images, inside)
        )
        pixels = sums / counts.clamp(min=0.1)
        hidden = self.hidden(self.own(pixels) + self.against_fruit(pixels - self._usual(images, inside)))
        return (hidden * inside[:, ::step, ::step]).permute(0, 3, 1, 2)

    def pixel_scores(self, maps: Tensor) -> Tensor:
        """Batch, row, column, defect."""
        return self.defects(maps.permute(0, 2, 3, 1))

    def from_maps(self, maps: Tensor, images: Tensor) -> Tensor:
        step, sharpness = self._step(images), self.log_sharpness.exp()
        inside = on_fruit(images[:, ::step, ::step]).flatten(1, 2)
        sharpened = self.pixel_scores(maps).flatten(1, 2) * sharpness + _NOTHING * (1 - inside)
        pooled = (sharpened.logsumexp(1) - inside.sum(1).clamp(min=1).log()) / sharpness
        pooled = pooled * inside.amax(1)  # an empty image is evidence of nothing
        return torch.cat([pooled[:, : self.sound], 0 * pooled[:, :1], pooled[:, self.sound :]], 1)

    def _usual(self, images: Tensor, inside: Tensor) -> Tensor:
        """About each channel's median: the flesh, where a mean would be drawn to leaves and to the defect.

        It is found by reweighting, which every runtime can do, on a few hundred pixels.
        """
        step = max(1, int(images.shape[1]) // _MEDIAN_SIDE)
        some, inside = images[:, ::step, ::step], inside[:, ::step, ::step]
        weights = inside
        for _ in range(_MEDIAN_ROUNDS):
            usual = (weights * some).sum((1, 2), keepdim=True) / weights.sum((1, 2), keepdim=True).clamp(
                min=1e-6
            )
            weights = inside / ((some - usual).abs() + 0.05)
        return usual

    def _step(self, images: Tensor) -> int:
        return max(1, images.shape[1] // _TRAINING_SIDE) if self.training else 1


class Evidence(CropPredictor):
    OPTIONS = EvidenceOptions
    TURNS = False  # the network does not know which way is up
    SOUND_FIRST = True
    options: EvidenceOptions
    network: PixelScorer

    def new_network(self, channels: int, outputs: int) -> PixelScorer:
        if self.sound is None or not self.sound < outputs > 1:
            raise ValueError("evidence needs a sound class and a defect")
        return PixelScorer(channels, outputs, self.sound, self.options.width)

    def heat(self, image: Tensor, sound: int | None, kind: str) -> tuple[Tensor, Tensor]:
        if kind != "evidence":
            return super().heat(image, sound, kind)
        maps = self.network.maps(image[None])
        [scores], [by_pixel] = self.network.from_maps(maps, image[None]), self.network.pixel_scores(maps)
        defects = torch.cat([scores[: self.sound], scores[self.network.sound + 1 :]])
        return scores, functional.softplus(by_pixel[..., defects.argmax()])


frame, build, fit = Evidence.frame, Evidence.build, Evidence.fit
