"""What every API view shares: access, paging, `Prefer: wait` and `Idempotency-Key`."""

import hashlib
import json
import re
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import QuerySet
from django.http import HttpResponseBase, QueryDict
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer

from inspection.access import dataset_for, require, user_of
from inspection.api.fields import SlowOutput, error_of
from inspection.api.filters import StrictFilters
from inspection.errors import Conflict, NotFound
from inspection.models import Dataset, IdempotentRequest, Role, Status
from inspection.prepared import refresh
from inspection.services import idempotency, jobs

LONGEST_WAIT_SECONDS = 3600


class _AnsweredBefore(Exception):
    def __init__(self, outcome: dict[str, Any]) -> None:
        self.outcome = outcome


class ApiView(GenericAPIView[Any]):
    """`serializer_class` renders the answer. A view parses, calls one service and renders."""

    default_wait_seconds = 0
    written_by_job: list[str] | None = None  # the fields to read again after a wait; by default, all
    _keyed: IdempotentRequest | None = None

    @property
    def filter_backends(self) -> list[Any]:  # type: ignore[override]
        return [StrictFilters] if hasattr(self, "filterset_class") else []

    @property
    def user(self) -> User:
        return user_of(self.request)

    @property
    def dataset_name(self) -> str:
        return str(self.kwargs["name"])

    def dataset(self, role: Role = Role.VIEWER) -> Dataset:
        """The dataset in the URL. Call this before `parsed`, so that a stranger's files are never read."""
        return dataset_for(self.user, self.dataset_name, role)

    def parsed(self, schema: type[Serializer[Any]]) -> dict[str, Any]:
        serializer = schema(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def answer(self, row: object, status: int = 200) -> Response:
        return _response(self.get_serializer(row).data, status)

    def answer_page(self, rows: QuerySet[Any]) -> Response:
        page = self.paginate_queryset(self.filter_queryset(rows))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def answer_slow(self, row: Any, status: int = 201) -> Response:
        """Waits for `row.job` as long as the client prefers. `status` is the answer if it is done by then."""
        self._remember({"row": row.pk, "status": status})
        job, serializer = row.job, self.get_serializer(row)
        _ = cast("Serializer[Any]", serializer).fields  # built while the worker works
        jobs.wait_for(job, self._wait_seconds())
        if job.status == Status.CANCELLED:
            raise Conflict("cancelled", f"Job {job.pk} was cancelled. Send the request again to redo it.")
        try:
            if self.written_by_job:
                refresh(row, self.written_by_job)
            else:
                row.refresh_from_db()
        except ObjectDoesNotExist:
            raise NotFound(f"This {row._meta.verbose_name} was deleted meanwhile.") from None
        row.job = job
        response = _response(serializer.data, status if job.finished else 202)
        if error := error_of(job):
            return Response({**error, "url": response.data["url"]}, status=job.error_status)
        return response

    def _wait_seconds(self) -> float:
        prefer = self.request.headers.get("Prefer", "").lower()
        if wait := re.search(r'\bwait\s*=\s*"?([0-9]+(?:\.[0-9]+)?)', prefer):
            return min(float(wait[1]), LONGEST_WAIT_SECONDS)
        return 0 if "respond-async" in prefer else self.default_wait_seconds

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Each call has one kind of answer, so a client that accepts only image/png is not refused."""
        return super().perform_content_negotiation(request, force=force or "format" not in request.GET)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method == "POST" and (key := request.headers.get("Idempotency-Key")):
            keyed = idempotency.begin(key=key, fingerprint=_fingerprint(request), user=self.user)
            if keyed.outcome is not None:
                raise _AnsweredBefore(keyed.outcome)
            if keyed.job_id and issubclass(self.get_serializer_class(), SlowOutput):
                raise _AnsweredBefore({"job": keyed.job_id, "status": 201})
            self._keyed = keyed
            idempotency.answering.set(keyed)

    def handle_exception(self, exc: Exception) -> Response:
        idempotency.answering.set(None)
        if self._keyed:  # nothing was done, so the key may be used again
            self._keyed.delete()
            self._keyed = None
        if isinstance(exc, _AnsweredBefore):
            try:
                return self._answer_again(exc.outcome)
            except Exception as error:
                exc = error
        return super().handle_exception(exc)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        idempotency.answering.set(None)
        if isinstance(response, HttpResponseBase):
            self._remember({"data": getattr(response, "data", None), "status": response.status_code})
        return super().finalize_response(request, response, *args, **kwargs)

    def _remember(self, outcome: dict[str, Any]) -> None:
        if self._keyed:
            IdempotentRequest.objects.filter(pk=self._keyed.pk).update(outcome=outcome)
            self._keyed = None

    def _answer_again(self, outcome: dict[str, Any]) -> Response:
        if "data" in outcome:
            return Response(outcome["data"], status=outcome["status"])
        made = {"pk": outcome["row"]} if "row" in outcome else {"job": outcome["job"]}
        row = self.get_serializer().Meta.model.objects.filter(**made).first()  # type: ignore[attr-defined]
        if row is None:
            raise Conflict(
                "idempotency_key_reused", "What this Idempotency-Key made is deleted. Use a new key."
            )
        require(self.user, row.job.dataset, Role.VIEWER)
        return self.answer_slow(row, outcome["status"])


def _response(data: Any, status: int) -> Response:
    headers = {"Location": data["url"]} if status in (201, 202) and "url" in data else None
    return Response(data, status=status, headers=headers)


def _fingerprint(request: Request) -> str:
    data = dict(request.data.lists()) if isinstance(request.data, QueryDict) else request.data
    text = json.dumps(
        [request.get_full_path(), data],
        sort_keys=True,
        default=lambda file: [file.hashed.name, file.hashed.sha256],
    )
    return hashlib.sha256(text.encode()).hexdigest()
