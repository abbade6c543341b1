"""One fruit's pictures to features, with the modalities joined before the CNN or after it."""

import copy
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from datasets.parallel import one_to_a_core
from mlmodels.device import device_of
from mlmodels.portable.runtime import session_of, traced
from mlmodels.registry.photos import CnnLstmOptions
from mlmodels.views.backbones import Backbone
from mlmodels.views.framing import Square
from mlmodels.views.lineup import Squares

_sessions: WeakKeyDictionary[Backbone, Any] = WeakKeyDictionary()
_MAPPED_STAGES = 2  # the last ones; an earlier one mostly marks outlines


class _WithMaps(nn.Module):
    """A CNN's features, and then the maps that Grad-CAM reads."""

    def __init__(self, cnn: Backbone) -> None:
        super().__init__()
        self.cnn, self.training = cnn, cnn.training

    def forward(self, pictures: Tensor) -> tuple[Tensor, ...]:
        maps = self.cnn.maps(pictures)
        return self.cnn.pooled(maps), *maps[-_MAPPED_STAGES:]


class Encoder(nn.Module):
    """A stream is what passes through one CNN: one modality, or with image fusion all of them."""

    def __init__(self, stock: nn.Module, options: CnnLstmOptions, modalities: int) -> None:
        super().__init__()
        self.streams = 1 if options.fusion == "image" else modalities
        self.side, self.modalities_a_stream = options.side, modalities // self.streams
        whole = options.features == "classifier"
        first = Backbone(options.backbone, stock, modalities=self.modalities_a_stream, whole=whole)
        self.width, self.origin = first.width, ""  # of its starting weights, known only in training
        # Frozen CNNs stay alike, so one serves every stream.
        others = [copy.deepcopy(first) for _ in range(self.streams - 1) if options.fine_tune]
        self.cnns = nn.ModuleList([first, *others])

    def cnn(self, stream: int) -> Any:
        return self.cnns[stream % len(self.cnns)]

    def by_stream(self, squares: Squares) -> list[dict[int, Tensor]]:
        """For each stream, the input (channel, side, side) of each view that it has."""
        size = self.modalities_a_stream
        return [
            {
                view: _channels(own)
                for view, pair in enumerate(squares)
                if len(own := [one for one in pair[stream * size :][:size] if one is not None]) == size
            }
            for stream in range(self.streams)
        ]

    def forward(self, squares: Squares) -> Tensor:
        """View, stream, feature; zero where a picture is missing. For training, and on a GPU."""
        features = torch.zeros(len(squares), self.streams, self.width, device=device_of(self))
        for stream, views in enumerate(self.by_stream(squares)):
            features[list(views), stream] = self.cnn(stream)(self.batch(views))
        return features

    def batch(self, views: dict[int, Tensor]) -> Tensor:
        return torch.stack(list(views.values())).to(device_of(self), memory_format=torch.channels_last)

    def quickly(self, squares: Squares) -> Tensor:
        """The same, where no gradient is needed. The weights must never change afterwards."""
        return self.with_maps(squares, maps=False)[0]

    @torch.no_grad()
    def with_maps(self, squares: Squares, *, maps: bool = True) -> tuple[Tensor, list[list[Tensor]]]:
        """The features, and each stream's last maps (picture, channel, row, column)."""
        features = torch.zeros(len(squares), self.streams, self.width, device=device_of(self))
        streams, kept = self.by_stream(squares), []
        if features.is_cpu:
            outputs = self._by_onnx_runtime(streams, None if maps else ["features"])
        else:
            outputs = [
                _WithMaps(self.cnn(stream))(self.batch(views)) if views else []
                for stream, views in enumerate(streams)
            ]
        for stream, (views, found) in enumerate(zip(streams, outputs, strict=True)):
            if views:
                features[list(views), stream] = found[0]
            kept.append(list(found[1:]))
        return features, kept

    def _by_onnx_runtime(self, streams: list[dict[int, Tensor]], wanted: list[str] | None) -> list[Any]:
        """Each stream's outputs, with one picture to a core."""
        sessions = [self._session(self.cnn(stream)) for stream in range(self.streams)]
        places = [(view, stream) for stream, views in enumerate(streams) for view in views]
        found: dict[tuple[int, int], Any] = {}

        def run(share: Sequence[tuple[int, int]]) -> None:
            for view, stream in share:
                picture = streams[stream][view].numpy()[None]
                found[view, stream] = sessions[stream].run(wanted, {"picture": picture})

        threads = min(torch.get_num_threads(), len(places))
        one_to_a_core(run, [places[first::threads] for first in range(threads)])
        by_output = (
            zip(*(found[view, stream] for view in views), strict=True) for stream, views in enumerate(streams)
        )
        return [[torch.from_numpy(np.concatenate(parts)) for parts in own] for own in by_output]

    def _session(self, cnn: Backbone) -> Any:
        """Traced from the weights at hand. A bundle's own ONNX file is never run."""
        if cnn not in _sessions:
            blank = torch.zeros(1, len(cnn.mean), self.side, self.side)
            content = traced(_WithMaps(cnn), [blank], input_names=["picture"], output_names=["features"])
            _sessions[cnn] = session_of(content, threads=1)
        return _sessions[cnn]


def _channels(pictures: Sequence[Square]) -> Tensor:
    """Three for each picture, an X-ray's being all alike."""
    channels = np.empty((len(pictures), 3, *pictures[0].shape[:2]), np.float32)
    for own, picture in zip(channels, pictures, strict=True):
        own[:] = picture.transpose(2, 0, 1)
    return torch.from_numpy(channels).flatten(0, 1)


def presence(squares: Squares, streams: int) -> Tensor:
    """View, stream: 1 where the stream has all of its pictures."""
    there = torch.tensor([[one is not None for one in pair] for pair in squares])
    return there.view(len(squares), streams, -1).all(2).float()
