"""Keeps the models in use loaded, and loads a live one before its first request."""

import logging
from collections import OrderedDict
from collections.abc import Iterator
from pathlib import Path

import mlmodels
from datasets.limits import GIB
from inspection import store
from inspection.models import ModelName, Prediction
from mlmodels.model import Model
from mlmodels.rehearsal import rehearse

MOST_MODELS, MOST_BYTES = 16, GIB  # of bundles, which are larger than their models in memory
_RECENT_PREDICTIONS = 200

logger = logging.getLogger(__name__)


class Cache:
    """Drops the models that were used longest ago, but always holds the last one."""

    def __init__(self, most_models: int = MOST_MODELS, most_bytes: int = MOST_BYTES) -> None:
        self._most_models, self._most_bytes = most_models, most_bytes
        self._held: OrderedDict[Path, tuple[Model, int]] = OrderedDict()

    def get(self, bundle: Path) -> Model:
        if bundle not in self._held:
            self._held[bundle] = mlmodels.load(bundle), bundle.stat().st_size
        self._held.move_to_end(bundle)
        while len(self._held) > 1 and (
            len(self._held) > self._most_models
            or sum(size for _, size in self._held.values()) > self._most_bytes
        ):
            self._held.popitem(last=False)
        return self._held[bundle][0]


_cache = Cache()
_known_live: set[str] = set()


def loaded(bundle_sha256: str | None) -> Model:
    assert bundle_sha256, "only a finished model is asked"
    return _cache.get(store.path_of(bundle_sha256))


def warming() -> Iterator[None]:
    """Readies the models that went live since the last call. It yields after each, for waiting requests."""
    live = ModelName.objects.filter(live__bundle__isnull=False).order_by("-live")
    sizes = dict(live.values_list("live__bundle", "live__bundle__size"))
    new = [sha256 for sha256 in sizes if sha256 not in _known_live]
    _known_live.clear()
    _known_live.update(sizes)
    if len(new) > 1:
        recent = set(Prediction.objects.order_by("-pk").values_list("model__bundle")[:_RECENT_PREDICTIONS])
        new.sort(key=lambda sha256: (sha256,) not in recent)
    room = MOST_BYTES // 2  # the other half is for the models that already answer
    for sha256 in new[: MOST_MODELS // 2]:
        if (room := room - sizes[sha256]) < 0:
            return
        try:
            rehearse(loaded(sha256))
        except Exception:  # its own first request will say what is wrong
            logger.exception("Bundle %s could not be warmed", sha256)
        yield
