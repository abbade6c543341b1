"""Imports of labels and spectra: what they understood and did, and undoing them."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.access import one_of
from inspection.api.base import ApiView
from inspection.api.exporting import ExportingView
from inspection.api.fields import SLOW_FIELDS, Files, Input, JsonObject, SlowOutput, Uploads
from inspection.models import Dataset, Role, TableImport
from inspection.services.imports import start_import, undo_import


@extend_schema_field(str)
class _TextOrList(serializers.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: object) -> object:
        return data


class NewImport(Input):
    file = Files(
        help_text="CSV, TSV, XLSX or XLS. For spectra, also a library, region exports or a zip of them."
    )
    uploads = Uploads()
    dry_run = serializers.BooleanField(
        default=False, help_text="Reports what would happen, and changes nothing."
    )
    columns = JsonObject(
        required=False, help_text='Corrects the mapping, as in {"Nr": "sample", "Grade": "class"}.'
    )
    sheet = serializers.CharField(required=False)
    encoding = serializers.CharField(required=False, max_length=40)
    wavelengths_nm = _TextOrList(required=False, help_text="A list, a range such as 900-1700, or none.")
    wavelength_unit = serializers.ChoiceField(["nm", "um", "cm-1"], required=False)
    decimal = serializers.ChoiceField([".", ","], required=False)
    date_order = serializers.ChoiceField(["day_first", "month_first"], required=False)
    code_pattern = serializers.CharField(required=False, help_text="Splits each code, as in {sample} {view}.")
    skip_unreadable = serializers.BooleanField(default=False)
    join_near_matches = serializers.BooleanField(
        default=False, help_text="Takes 7 for 007, if no other is near."
    )


class ImportSerializer(SlowOutput):
    report = JsonObject(help_text="Columns, notes, counts, and the first 1,000 rows of each outcome.")
    options = JsonObject()
    created_by = serializers.CharField(source="created_by.username")

    class Meta:
        model = TableImport
        fields = [
            *SLOW_FIELDS,
            *(
                "id",
                "kind",
                "name",
                "dry_run",
                "applied",
                "options",
                "created_by",
                "created_at",
                "undone_at",
                "report",
            ),
        ]

    def get_url(self, row: TableImport) -> str:
        return self.link("import", row.dataset.name, row.pk)


class ImportingView(ExportingView):
    """GET lists rows, and POST imports a table of them."""

    default_wait_seconds = 60

    def get_serializer_class(self) -> Any:
        return ImportSerializer if self.request.method == "POST" else self.serializer_class

    def import_table(self, dataset: Dataset, kind: str) -> Response:
        options = self.parsed(NewImport)
        files, dry_run = options.pop("file") + options.pop("uploads"), options.pop("dry_run")
        row = start_import(
            dataset=dataset, kind=kind, files=files, user=self.user, options=options, dry_run=dry_run
        )
        return self.answer_slow(row)


class Imports(ApiView):
    serializer_class = ImportSerializer

    @extend_schema(responses=ImportSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(
            self.dataset().imports.filter(dry_run=False).select_related("job", "created_by").defer("restated")
        )


class OneImport(ApiView):
    serializer_class = ImportSerializer

    def get(self, request: Request, name: str, pk: int) -> Response:
        return self.answer(one_of(self.dataset().imports.all(), pk))


class UndoImport(ApiView):
    serializer_class = ImportSerializer

    @extend_schema(request=None)
    def post(self, request: Request, name: str, pk: int) -> Response:
        """Brings back the values that the import replaced, and removes what it added. Later edits stay."""
        row = one_of(self.dataset(Role.EDITOR).imports.all(), pk)
        undo_import(table_import=row, user=self.user)
        return self.answer(row)
