"""A dataset's first page: where the study stands, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.urls import reverse

from inspection.access import dataset_for, user_of
from inspection.models import Attribute, Dataset, Job, Model
from inspection.models.job import UNFINISHED
from inspection.pages.helpers import chosen_attribute, dataset_page
from inspection.pages.overview_plots import plots_of
from inspection.pages.scans import needing_attention
from inspection.services.overview.counts import Balance, Counts, balance_of, counts_of
from inspection.services.overview.spectra import PREPROCESSING
from inspection.services.remembered import remembered
from inspection.services.visibility import attributes_of

_KINDS_OF_SCAN = {"cube": "cube", "rgb": "photo", "xray": "X-ray"}
_FEW_FRUIT = 10  # of a class, to learn it and to test on it


class Step(NamedTuple):
    words: str
    action: str
    address: str


def overview(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    attributes = list(attributes_of(dataset))
    shown = chosen_attribute(request, dataset, attributes)
    preprocessing = asked if (asked := request.GET.get("after")) in PREPROCESSING else "snv"
    counts = remembered(dataset.pk, "counts", lambda: counts_of(dataset))
    balance = remembered(dataset.pk, ("balance", shown.pk), lambda: balance_of(shown)) if shown else None
    question = ("plots", [one.pk for one in attributes], shown and shown.pk, preprocessing)
    plots = remembered(dataset.pk, question, lambda: plots_of(dataset, attributes, shown, preprocessing))
    models = Model.objects.filter(name__dataset=dataset).select_related("name", "job")
    live = list(models.filter(pk__in=dataset.model_names.values("live")).select_related("training_set")[:5])
    figures = [(count, _KINDS_OF_SCAN.get(kind, kind), "scans") for kind, count in counts.scans.items()]
    figures += [(counts.rows, "table row", "imports")] if counts.rows else []
    return dataset_page(
        request,
        dataset,
        "dataset",
        "datasets/overview.html",
        is_empty=not (counts.scans or counts.samples),
        counts=counts,
        figures=[(counts.samples, "sample", "samples"), *figures, (models.count(), "model", "models")],
        steps=[*_chores(dataset, counts), *_next_steps(dataset, counts, shown, balance, live)],
        working=Job.objects.filter(status__in=UNFINISHED, dataset=dataset, queue="ingest").count(),
        attributes=attributes,
        shown=shown,
        balance=balance,
        bars=_bars(shown, balance) if shown and balance else [],
        preprocessing=preprocessing,
        treatments=PREPROCESSING,
        live=live,
        **plots,
    )


def _bars(attribute: Attribute, balance: Balance) -> list[tuple[Any, str]]:
    return [
        (bar, urlencode({f"attribute.{attribute}{ending}": text for ending, text in bar.lookups.items()}))
        for bar in balance.bars
    ]


def _to(page: str, dataset: Dataset, **query: object) -> str:
    return reverse(page, args=[dataset.name], query=query)


def _chores(dataset: Dataset, counts: Counts) -> Iterator[Step]:
    if failed := needing_attention(dataset):
        words = f"{failed:,} scan{pluralize(failed)} failed a check, or could not be read."
        yield Step(words, "See why", _to("scans", dataset, attention=1))
    if counts.lookalikes:
        words = "Some codes differ only by a side, angle or time, and may be one fruit. Training waits."
        yield Step(words, "Decide", _to("scans", dataset))
    if unnamed := counts.unnamed:
        words = f"{unnamed:,} fruit {pluralize(unnamed, 'has,have')} no code, and so can get no label."
        yield Step(words, "Name them", _to("gallery", dataset, unnamed=1))


def _next_steps(
    dataset: Dataset, counts: Counts, shown: Attribute | None, balance: Balance | None, live: Sequence[Model]
) -> Iterator[Step]:
    if not counts.scans and not counts.rows:
        yield Step("There are no scans or spectra to learn from yet.", "Upload scans", _to("upload", dataset))
        return
    has_regions = bool(shown and shown.regions.current().exists())
    if shown is None or balance is None or not (balance.labelled or has_regions):
        words = "Record what a model should learn, such as Brix or a defect."
        yield Step(words, "Import labels", _to("imports", dataset))
    else:
        if missing := counts.samples - balance.labelled:
            words = f"{missing:,} sample{pluralize(missing, ' has,s have')} no label for {shown}."
            unlabelled = {"by": shown.pk, f"attribute.{shown}__missing": "true"}
            yield Step(words, "Label them", _to("gallery", dataset, **unlabelled))
        if rare := [bar.name for bar in balance.bars if shown.kind == "class" and bar.samples < _FEW_FRUIT]:
            words = (
                f"Fewer than {_FEW_FRUIT} fruit are {' or '.join(rare[:4])}: few to learn from and test on."
            )
            yield Step(words, "Add scans" if counts.scans else "Add spectra", _adding(dataset, counts))
        if not any(model.training_set.attribute_id == shown.pk for model in live):
            yield Step(
                f"No model predicts {shown} yet.", "Train a model", _to("train", dataset, target=shown.name)
            )
    if live:
        live = sorted(live, key=lambda model: model.training_set.attribute_id != (shown and shown.pk))
        yield Step(
            f"{live[0].ref} is ready for new fruit.", "Predict", reverse("predict", args=[live[0].ref])
        )


def _adding(dataset: Dataset, counts: Counts) -> str:
    return _to("upload" if counts.scans else "imports", dataset)
