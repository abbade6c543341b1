"""Typing labels into a grid of samples and attributes."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from datasets.problems import InputError
from datasets.tables.cells import clean, narrowing_key
from inspection.access import dataset_for, user_of
from inspection.models import Attribute, Dataset, Label, Role, Sample
from inspection.models.label import as_typed
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.samples import filter_context, filters_in, found_samples
from inspection.services.attributes import readings_of
from inspection.services.labels import Entry, set_labels
from inspection.services.remembered import Listing
from inspection.services.verdicts import Verdict, verdicts_by_sample
from inspection.services.visibility import attributes_of

_PLACE = ("view", "timepoint", "judge")
_MOST_COLUMNS = 12
_NEW_ROWS = 10
_CELL = re.compile(r"(\d{1,15}|new\d\d?)-(\d{1,15})")


@dataclass
class Cell:
    name: str
    attribute: Attribute
    was: str = ""  # sent back with the form, so that only what was typed overwrites another's edit
    text: str = ""
    hint: str = ""
    doubt: str = ""
    error: str = ""


def label_grid(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.EDITOR if request.method == "POST" else Role.VIEWER)
    attributes = list(attributes_of(dataset))
    place = {field: clean(request.GET.get(field, "")) for field in _PLACE}
    errors: dict[str, str] = {}
    if request.method == "POST":
        with refusal_shown(request):
            entries = _entries(request.POST, dataset, attributes, place, errors)
            saved = len(set_labels(dataset=dataset, entries=entries, user=user))
            messages.success(request, f"Saved {saved} label{pluralize(saved)}.")
            return redirect(request.get_full_path())

    shown = [one for one in attributes if str(one.pk) == request.GET.get("only")] or attributes[
        :_MOST_COLUMNS
    ]
    filters = filters_in(request, "only", *_PLACE)
    found = found_samples(request, dataset, filters)
    page = page_of(request, Listing(dataset, found, indexed=not filters), 100)
    verdicts = verdicts_by_sample(Label.objects.filter(sample__in=list(page), attribute__in=shown), shown)
    for sample in page:
        sample.cells = _cells(sample, shown, verdicts[sample.pk], place)
    new_rows = [
        (f"new{n}", request.POST.get(f"new{n}", ""), [Cell(f"new{n}-{one.pk}", one) for one in shown])
        for n in range(0 if page.has_next() else _NEW_ROWS)
    ]
    for cells in [sample.cells for sample in page] + [row[2] for row in new_rows]:
        for cell in cells:  # after a refusal, all that was typed is still there
            cell.text, cell.error = request.POST.get(cell.name, cell.was), errors.get(cell.name, "")
            cell.was = request.POST.get(f"was-{cell.name}", "") if cell.name in request.POST else cell.was
    return dataset_page(
        request,
        dataset,
        "label-grid",
        "labels/grid.html",
        page=page,
        new_rows=new_rows,
        attributes=attributes,
        shown=shown,
        place=place,
        **filter_context(filters),
    )


def _cells(
    sample: Sample, shown: list[Attribute], verdicts: list[Verdict], place: dict[str, str]
) -> list[Cell]:
    view, timepoint, judge = (narrowing_key(place[field]) for field in _PLACE)
    by_attribute = defaultdict(list)
    for verdict in verdicts:
        by_attribute[verdict.attribute].append(verdict)
    cells = [Cell(f"{sample.pk}-{attribute.pk}", attribute) for attribute in shown]
    for cell in cells:
        for verdict in by_attribute[cell.attribute]:
            if (narrowing_key(verdict.view), narrowing_key(verdict.timepoint)) != (view, timepoint):
                cell.hint = cell.hint or f"{verdict.place or 'whole'}: {verdict.text}"
                continue
            own = [label.readings for label in verdict.labels if narrowing_key(label.judge) == judge]
            cell.was = as_typed(own[0]) if own else ""
            cell.hint, cell.doubt = "" if judge else f"judges: {verdict.text or 'tie'}", verdict.doubt
    return cells


def _entries(
    form: QueryDict,
    dataset: Dataset,
    attributes: list[Attribute],
    place: dict[str, str],
    errors: dict[str, str],
) -> list[Entry]:
    """One for each cell that changed. Emptying a cell clears its label. Fills `errors`, by cell."""
    by_id = {str(attribute.pk): attribute for attribute in attributes}
    typed = {
        found: str(text).strip()
        for key, text in form.items()
        if (found := _CELL.fullmatch(key)) and str(text).strip() != form.get(f"was-{key}", "")
    }
    stored = dataset.samples.filter(pk__in=[found[1] for found in typed if found[1].isdecimal()])
    codes = {str(pk): code for pk, code in stored.values_list("pk", "code")}
    entries = []
    for found, text in typed.items():
        code, attribute = codes.get(found[1]) or clean(form.get(found[1], "")), by_id.get(found[2])
        try:
            if not code or attribute is None:
                raise InputError("invalid_label", "This row has no sample code.")
            readings = re.split(r"[;；\s]+" if attribute.kind == "number" else "[;；]", text)
            readings_of(attribute, readings, {})
        except InputError as error:
            errors[found[0]] = error.detail
        else:
            entries.append(Entry(code, attribute.name, readings, clear=True, **place))
    if errors:
        first = next(iter(errors.values()))
        raise InputError("invalid_label", f"Nothing was saved. Correct the cells marked in red. {first}")
    return entries
