"""Spreadsheets: send one, see and correct what was understood, import it, and undo it."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from datasets.tables.envi_sources import LIBRARY_SUFFIXES
from datasets.tables.sheets import TEXT_SUFFIXES, WORKBOOK_SUFFIXES
from inspection.access import dataset_for, one_of, require, user_of
from inspection.models import Role, TableImport
from inspection.models.label import as_typed
from inspection.pages.helpers import dataset_page, page_of, refusal_shown, sent_files
from inspection.pages.import_forms import ROLE_WORDS, Corrections, in_page_words
from inspection.services import jobs
from inspection.services.file_sets import files_of
from inspection.services.imports import start_import, undo_import

_ACCEPTED = ",".join([*WORKBOOK_SUFFIXES, *TEXT_SUFFIXES, *LIBRARY_SUFFIXES, ".hdr", ".zip"])
_WAIT_SECONDS = 2  # most sheets are read by then, and need no progress bar
_OUTCOMES = {
    "unreadable": "Unreadable",
    "flagged": "Worth a second look",
    "changed": "Changed",
    "unmatched": "Unmatched",
    "new": "New",
}

_MOST_LISTED = 500  # rows of each outcome; the API has more


def imports(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name)
    if request.method == "POST":
        require(user, dataset, Role.EDITOR)
        with refusal_shown(request):
            files = sent_files(request, "file")
            return _shown(start_import(dataset=dataset, kind="", files=files, user=user, dry_run=True))
    rows = dataset.imports.filter(dry_run=False).select_related("job", "created_by").defer("restated")
    page = page_of(request, rows, 20)
    return dataset_page(request, dataset, "imports", "imports/list.html", page=page, accepted=_ACCEPTED)


def _shown(row: TableImport) -> HttpResponse:
    jobs.wait_for(row.job, _WAIT_SECONDS)
    return redirect(row)


def one_import(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    row = one_of(dataset.imports.select_related("job"), pk)
    form = Corrections(row, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_shown(request, form.options):
            kind, options = form.chosen()
            files, dry_run = files_of(row.files)["table"], "import" not in request.POST
            return _shown(
                start_import(
                    dataset=dataset, kind=kind, files=files, user=user, options=options, dry_run=dry_run
                )
            )
    report = row.report if row.job.finished else {}
    return dataset_page(
        request,
        dataset,
        "imports",
        "imports/one.html",
        row=row,
        report=report,
        problem=in_page_words(row.job.error_detail),
        notes=map(in_page_words, report.get("notes", [])),
        form=form,
        columns=[column | {"role": ROLE_WORDS[column["role"]]} for column in report.get("columns", [])],
        outcomes=[_outcome(report, outcome) for outcome in _OUTCOMES if report.get(outcome)],
    )


def _outcome(report: dict[str, Any], outcome: str) -> dict[str, Any]:
    entries = [entry | {"detail": _detail(outcome, entry)} for entry in report[outcome][:_MOST_LISTED]]
    return {
        "title": _OUTCOMES[outcome],
        "count": report["counts"][outcome],
        "entries": entries,
        "open": outcome != "new" and (outcome != "unmatched" or any(entry["near"] for entry in entries)),
    }


def _detail(outcome: str, entry: dict[str, Any]) -> str:
    if outcome == "changed":
        return ", ".join(
            f"{change['attribute']}: {as_typed(change['old'])} → {as_typed(change['new'])}"
            for change in entry["changes"]
        )
    if outcome == "unmatched":
        near = " and ".join(entry["near"])
        return f"close to {near}, but kept apart" if near else "no scan or spectrum yet"
    return in_page_words(entry.get("detail", ""))


@require_POST
def undo(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    user = user_of(request)
    row = one_of(dataset_for(user, name, Role.EDITOR).imports.all(), pk)
    with refusal_shown(request):
        undo_import(table_import=row, user=user)
        messages.success(request, f"{row.name} was undone. The values that it replaced are back.")
    return redirect("imports", name)
