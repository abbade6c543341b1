"""A misspelt filter is refused, since it would otherwise list every row."""

from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request

from datasets.problems import InputError

_PAGING = {"page", "page_size", "format"}


class StrictFilters(DjangoFilterBackend):
    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        known = view.filterset_class.base_filters
        if unknown := sorted(request.query_params.keys() - known.keys() - _PAGING):
            raise InputError(
                "unknown_filter", f"There is no filter {unknown[0][:60]!r}. Choose from {', '.join(known)}."
            )
        return super().filter_queryset(request, queryset, view)
