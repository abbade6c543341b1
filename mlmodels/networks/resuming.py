"""One fit's state between two epochs, saved as plain arrays and JSON."""

import hashlib
import time
from collections import defaultdict

import safetensors.torch
import torch
from pydantic import BaseModel
from torch import Tensor, nn

from mlmodels import checkpoints
from mlmodels.checkpoints import Curves

SECONDS_BETWEEN_SAVES = 5.0


class Place(BaseModel):
    """How far a fit has come."""

    epoch: int = 0  # of the schedule, which an early stop skips through
    curves: Curves = {}
    least_loss: float | None = None
    stalled: int = 0  # epochs since then


class FitState:
    """Takes up where an earlier attempt at the same fit left off, if there was one."""

    def __init__(
        self, network: nn.Module, optimiser: torch.optim.Optimizer, wanted: Tensor, recipe: str, epochs: int
    ) -> None:
        self._network, self._optimiser, self._epochs = network, optimiser, epochs
        self._checkpoints, self._saved_at = checkpoints.current.get(), time.monotonic()
        self.place, self.best = Place(), dict[str, Tensor]()
        if self._checkpoints:
            start = _packed({"network": network.state_dict(), "data": {"wanted": wanted}})
            self._name = self._checkpoints.begin_fit(hashlib.sha256(start + recipe.encode()).hexdigest()[:16])
            self._restore(self._checkpoints.read(self._name) or b"")

    def end_epoch(self) -> None:
        self.place.epoch += 1
        if not self._checkpoints:
            return
        self._checkpoints.show(self.place.curves, self._epochs)
        finished = self.place.epoch >= self._epochs
        if finished or time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
            place = torch.frombuffer(bytearray(self.place.model_dump_json(), "utf-8"), dtype=torch.uint8)
            parts = {"network": self._network.state_dict(), "place": {"json": place}}
            if not finished:
                moments = self._optimiser.state_dict()["state"]
                parts |= {"best": self.best} | {str(index): held for index, held in moments.items()}
            self._checkpoints.write(self._name, _packed(parts))
            self._saved_at = time.monotonic()

    def _restore(self, content: bytes) -> None:
        try:
            arrays = safetensors.torch.load(content)
        except safetensors.SafetensorError:  # none, or cut short by a power failure
            return
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, array in arrays.items():
            part, name = key.split("/", 1)
            parts[part][name] = array
        self.place = Place.model_validate_json(parts.pop("place")["json"].numpy().tobytes())
        self._network.load_state_dict(parts.pop("network"))
        self.best = parts.pop("best", {})
        moments = {int(index): held for index, held in parts.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})


def _packed(parts: dict[str, dict[str, Tensor]]) -> bytes:
    return safetensors.torch.save(
        {
            f"{part}/{name}": array.detach().cpu().contiguous().clone()
            for part, arrays in parts.items()
            for name, array in arrays.items()
        }
    )
