"""Lists that can be filtered by any attribute, and downloaded whole with `?format=csv` or `xlsx`."""

from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.models import Dataset
from inspection.services.remembered import Listing
from inspection.services.sample_search import OWN_FILTERS, of_samples
from inspection.web.spreadsheets import FORMATS

FORMAT = OpenApiParameter("format", enum=FORMATS, description="Exports all rows, not one page.")
SAMPLE_FILTERS = [FORMAT, *(OpenApiParameter(name, description=text) for name, text in OWN_FILTERS.items())]

_NOT_FILTERS = ("format", "page", "page_size")


class ExportingView(ApiView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A download is no renderer's work, and a refusal stays JSON."""
        return super().perform_content_negotiation(request, force=force or self.export_format is not None)

    @property
    def export_format(self) -> str | None:
        wanted = self.request.GET.get("format", "json").lower()
        return None if wanted == "json" else wanted

    def sample_filters(self, *own: str) -> dict[str, str]:
        """The query, less paging and the view's `own` parameters."""
        return {
            name: str(text) for name, text in self.request.GET.items() if name not in (*_NOT_FILTERS, *own)
        }

    def of_found_samples(self, rows: QuerySet[Any], dataset: Dataset, *own: str) -> Any:
        return of_samples(rows, dataset, self.sample_filters(*own))

    def answer_listing(self, rows: Listing) -> Response:
        page = self.paginate_queryset(cast(Any, rows))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    def narrowed(self, rows: QuerySet[Any], *fields: str) -> Any:
        return rows.filter(
            **{field: self.request.GET[field] for field in fields if field in self.request.GET}
        )
