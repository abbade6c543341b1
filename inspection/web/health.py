"""`/healthz` is open to all, so it answers in fixed words: no address, path, size or cause."""

import logging
from collections.abc import Callable

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from inspection import store
from inspection.broker.app import QUEUES, ping
from inspection.models import StoredFile
from inspection.running.presence import workers_by_queue
from inspection.services import disk

logger = logging.getLogger(__name__)


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _state(_database), "broker": _state(_broker), "store": _state(_store)}
    present = workers_by_queue()
    workers = {queue: "ok" if present[queue] else "down" for queue in QUEUES}
    report = {**parts, "workers": workers}
    if down := [name for name, state in parts.items() if state == "down"]:
        error = {
            "code": f"{down[0]}_down",
            "detail": f"The {down[0]} does not answer. The log has the cause.",
        }
        return JsonResponse({"status": "down", **report, **error}, status=503, headers={"Retry-After": "5"})
    is_ok = {*parts.values(), *workers.values()} == {"ok"}
    return JsonResponse({"status": "ok" if is_ok else "degraded", **report})


def _state(check: Callable[[], str]) -> str:
    try:
        return check()
    except Exception as error:  # each driver has errors of its own
        logger.warning("The %s is down: %s", check.__name__.lstrip("_"), error)
        return "down"


def _database() -> str:
    StoredFile.objects.exists()
    return "ok"


def _broker() -> str:
    ping()
    return "ok"


def _store() -> str:
    if not disk.room():
        return "full"
    with store.scratch_folder() as folder:
        (folder / "trial").write_bytes(b"trial")
        (folder / "link").hardlink_to(folder / "trial")
    return "low" if disk.is_low() else "ok"
