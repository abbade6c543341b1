"""One fruit's pictures to features, with the modalities joined before the CNN or after it."""

import copy
import io
import warnings
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor, nn

from datasets.parallel import one_to_a_core
from mlmodels.device import device_of
from mlmodels.registry.photos import CnnLstmOptions
from mlmodels.views.backbones import Backbone
from mlmodels.views.framing import Square
from mlmodels.views.lineup import Squares

_sessions: WeakKeyDictionary[Backbone, Any] = WeakKeyDictionary()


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

    @torch.no_grad()
    def quickly(self, squares: Squares) -> Tensor:
        """The same, by ONNX Runtime with one picture to a core. The weights must never change afterwards."""
        if device_of(self).type != "cpu":
            return self(squares)
        features = torch.zeros(len(squares), self.streams, self.width)
        sessions = [self._session(self.cnn(stream)) for stream in range(self.streams)]
        streams = self.by_stream(squares)
        places = [(view, stream) for stream, views in enumerate(streams) for view in views]

        def run(share: Sequence[tuple[int, int]]) -> None:
            for view, stream in share:
                found = sessions[stream].run(None, {"picture": streams[stream][view].numpy()[None]})
                features.numpy()[view, stream] = found[0][0]

        threads = min(torch.get_num_threads(), len(places))
        one_to_a_core(run, [places[first::threads] for first in range(threads)])
        return features

    def _session(self, cnn: Backbone) -> Any:
        """Traced from the weights at hand. A bundle's own ONNX file is never run."""
        import onnxruntime

        if cnn not in _sessions:
            written, blank = io.BytesIO(), torch.zeros(1, len(cnn.mean), self.side, self.side)
            with warnings.catch_warnings(action="ignore"):
                torch.onnx.export(cnn, (blank,), written, dynamo=False, input_names=["picture"])  # type: ignore[arg-type]
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads, options.log_severity_level = 1, 3
            _sessions[cnn] = onnxruntime.InferenceSession(
                written.getvalue(), options, providers=["CPUExecutionProvider"]
            )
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
