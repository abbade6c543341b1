"""Finding samples by any attribute, and exporting what was found."""

from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from inspection.access import dataset_for, user_of
from inspection.models import Dataset, Observation, Sample
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.services.exports import band_sets_of
from inspection.services.remembered import Listing, asked_by, counted, remembered
from inspection.services.sample_search import find_samples, of_samples, summarise
from inspection.services.visibility import attributes_of

_MOST_COLUMNS = 12
COMPARISONS = {"": "is", "gte": "≥", "lte": "≤", "gt": ">", "lt": "<", "missing": "is missing"}
_SHORTCUTS = {
    ("flagged", "true"): "Flagged",
    ("excluded", "true"): "Excluded",
    ("observed", "false"): "No scan or spectrum",
}


def filters_in(request: HttpRequest, *own: str) -> dict[str, str]:
    """The query, less paging and the page's `own` parameters."""
    return {name: str(text) for name, text in request.GET.items() if text and name not in ("page", *own)}


def found_samples(request: HttpRequest, dataset: Dataset, filters: dict[str, str]) -> QuerySet[Sample]:
    with refusal_shown(request):
        return find_samples(dataset, filters)
    return Sample.objects.none()


def added_filter(request: HttpRequest) -> HttpResponse | None:
    """The three fields of samples/finder.html make one filter, as the API writes it."""
    if "where" not in request.GET:
        return None
    query = filters_in(request, "where", "how", "value")
    how, value = request.GET.get("how", ""), request.GET.get("value", "")
    if value or how == "missing":
        key = f"attribute.{request.GET['where']}__{how}".removesuffix("__")
        query[key] = "true" if how == "missing" else value
    return redirect(f"{request.path}?{urlencode(query)}")


def chips(filters: dict[str, str], **kept: object) -> list[dict[str, str]]:
    """Each filter in words, with the query that lacks it."""
    return [
        {
            "text": _in_words(name, text),
            "without": urlencode({k: v for k, v in (filters | kept).items() if v and k != name}),
        }
        for name, text in filters.items()
    ]


def filter_context(filters: dict[str, str], **kept: object) -> dict[str, object]:
    return {"filters": filters, "query": urlencode(filters), "chips": chips(filters, **kept)}


def _in_words(name: str, text: str) -> str:
    stem, _, lookup = name.rpartition("__")
    if lookup not in COMPARISONS:
        stem, lookup = name, ""
    words = (
        "Code contains" if name == "search" else f"{stem.removeprefix('attribute.')} {COMPARISONS[lookup]}"
    )
    return _SHORTCUTS.get((name, text)) or (
        words if (lookup, text) == ("missing", "true") else f"{words} {text}"
    )


def samples(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    if with_filter := added_filter(request):
        return with_filter
    filters = filters_in(request)
    page = page_of(request, Listing(dataset, found_samples(request, dataset, filters), indexed=not filters))
    summarise(page)
    attributes = list(attributes_of(dataset))
    shown = attributes[:_MOST_COLUMNS]
    for sample in page:
        verdicts = sample.summary.verdicts
        sample.cells = [(column, [one for one in verdicts if one.attribute == column]) for column in shown]
    return dataset_page(
        request,
        dataset,
        "samples",
        "samples/list.html",
        page=page,
        attributes=attributes,
        shown=shown,
        comparisons=COMPARISONS,
        **filter_context(filters),
        shortcuts={
            words: urlencode(filters | {key: text})
            for (key, text), words in _SHORTCUTS.items()
            if key not in filters
        },
    )


def exports(request: HttpRequest, name: str) -> HttpResponse:
    dataset, filters = dataset_for(user_of(request), name), filters_in(request)
    found = find_samples(dataset, filters)
    seen = of_samples(Observation.objects.spectra_of(dataset), dataset, filters)
    return dataset_page(
        request,
        dataset,
        "samples",
        "samples/exports.html",
        count=counted(dataset, found),
        chips=chips(filters),
        band_sets=remembered(dataset.pk, ("bands", asked_by(seen)), lambda: band_sets_of(seen)),
    )
