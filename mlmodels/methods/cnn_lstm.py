"""`cnn_lstm`: a pretrained CNN reads each photo and X-ray of a fruit, and an LSTM joins the views.

After Li, Song, Liang, Meng, Yu and Chen (Huazhong Agricultural University), on multimodal detection of
fruit-fly infestation in citrus.
"""

import copy
from typing import Any

import torch
from pydantic import BaseModel, Field
from torch import Tensor
from torch.utils.flop_counter import FlopCounterMode

from mlmodels.networks.scorer import Scorer
from mlmodels.registry.photos import CnnLstmOptions
from mlmodels.split_rule import MAX_CLASSES
from mlmodels.views.backbones import stock_network
from mlmodels.views.encoder import Encoder, presence
from mlmodels.views.head import Head, filled
from mlmodels.views.lineup import Squares

_FAR = 1e4


class Config(BaseModel):
    modalities: int = Field(ge=1, le=2)
    one_view: bool  # it learned from single views
    class_count: int = Field(ge=0, le=MAX_CLASSES)
    sound: int | None = Field(ge=0, lt=MAX_CLASSES)
    options: CnnLstmOptions


class CnnLstm(Scorer):
    def __init__(self, config: Config, encoder: Encoder) -> None:
        super().__init__(config.class_count, config.sound)
        self.config, self.one_view, self.encoder = config.model_dump(), config.one_view, encoder
        self.head = Head(encoder.streams, encoder.width, max(1, config.class_count), config.options)

    def forward(self, squares: Squares) -> tuple[Tensor, Tensor]:
        """One fruit's number or probabilities, and its features."""
        features = self.encoder.quickly(squares)
        present = presence(squares, self.encoder.streams).to(features)
        return self.answer(features[None], present[None])[0], features

    def answer(self, features: Tensor, present: Tensor) -> Tensor:
        return self.output(self.scores(features, present))

    def output(self, scores: Tensor) -> Tensor:
        return super().output(scores.double())

    def scores(self, features: Tensor, present: Tensor) -> Tensor:
        """A model that learned single views judges each alone. A defect in any counts; all else averages."""
        if not self.one_view:
            return self.head(features, present)
        alone, seen = filled(features, present).flatten(0, 1)[:, None], present.amax(2, keepdim=True)
        each = self.head(alone, torch.ones_like(alone[..., 0])).reshape(*seen.shape[:2], -1)
        if self.sound is not None:
            doubt = -each.log_softmax(2)[..., self.sound, None] - _FAR * (1 - seen)
            seen = (doubt == doubt.amax(1, keepdim=True)).float()
        return (each * seen).sum(1) / seen.sum(1)

    def cost(self, views: int) -> dict[str, int]:
        """Its parameters, and the operations of its CNNs for one fruit. The head adds under a hundredth."""
        cnn, side = copy.deepcopy(self.encoder.cnn(0)).to("meta"), self.encoder.side
        with FlopCounterMode(display=False) as counter:
            cnn(torch.empty(views * self.encoder.streams, len(cnn.mean), side, side, device="meta"))
        return {
            "parameters": sum(one.numel() for one in self.parameters()),
            "flops": counter.get_total_flops(),
        }


def build(config: dict[str, Any]) -> CnnLstm:
    """An empty predictor to load a state into. It has no storage, and downloads nothing."""
    checked = Config.model_validate(config)
    options = checked.options
    stock = stock_network(options.backbone, "meta")
    with torch.device("meta"):
        return CnnLstm(checked, Encoder(stock, options, checked.modalities))
