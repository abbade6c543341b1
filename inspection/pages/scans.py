"""A dataset's scans as a gallery, with what needs a person's attention first."""

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, user_of
from inspection.models import Dataset, Job, Observation, Role, Scan, Status
from inspection.pages.helpers import dataset_page, page_of, refusal_shown, require_valid
from inspection.pages.references_form import ReferencesForm
from inspection.services import lookalikes, reading
from inspection.services.remembered import counted, remembered
from inspection.services.scans import segment_all

_NEEDS_ATTENTION = ~Q(checks=[]) | Q(job__status__in=[Status.FAILED, Status.CANCELLED])


def listed_scans(request: HttpRequest, dataset: Dataset) -> QuerySet[Scan]:
    rows = dataset.scans.all()
    if "attention" in request.GET:
        rows = rows.filter(_NEEDS_ATTENTION)
    if text := request.GET.get("q", "").strip():
        showing = dataset.observations.current().filter(sample__code__icontains=text)
        rows = rows.filter(Q(name__icontains=text) | Q(pk__in=showing.values("scan")))
    return rows


def needing_attention(dataset: Dataset) -> int:
    """A job can fail without a change to the dataset, so only the checks are remembered."""
    ended_badly = Job.objects.filter(status__in=[Status.FAILED, Status.CANCELLED], queue="ingest")
    unread = Scan.objects.filter(job__in=ended_badly, checks=[]).values_list("dataset", flat=True)
    return counted(dataset, dataset.scans.exclude(checks=[])) + list(unread).count(dataset.pk)


def _some_lookalikes(dataset: Dataset) -> tuple[int, list[list[lookalikes.Reading]]]:
    families = lookalikes.lookalikes(dataset)
    return len(families), families[:6]


def scans(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name)
    page = page_of(request, listed_scans(request, dataset).select_related("job").order_by("-pk"), 60)
    fruit = Observation.objects.filter(retired=False, scan__in=[scan.pk for scan in page])
    lookalike_count, families = remembered(dataset.pk, "lookalikes", lambda: _some_lookalikes(dataset))
    counts = {
        row["scan"]: row for row in fruit.values("scan").annotate(all=Count("pk"), named=Count("sample"))
    }
    return dataset_page(
        request,
        dataset,
        "scans",
        "scans/list.html",
        page=page,
        tiles=[(scan, counts.get(scan.pk)) for scan in page],
        attention=needing_attention(dataset),
        reading=reading.reading_of(dataset),
        lookalike_count=lookalike_count,
        lookalikes=families,
        form=ReferencesForm(request, dataset),
    )


@require_POST
def segment_listed(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.EDITOR)
    with refusal_shown(request):
        require_valid(form := ReferencesForm(request, dataset))
        count = segment_all(scans=listed_scans(request, dataset), sent=form.sent(), user=user_of(request))
        messages.success(request, f"Reading {count} scan{pluralize(count)} again. Codes and labels stay.")
    return redirect("scans", name)


@require_POST
def stop_reading(request: HttpRequest, name: str) -> HttpResponse:
    if count := reading.stop_reading(dataset_for(user_of(request), name, Role.EDITOR)):
        words = f"Stopped. {count:,} scan{pluralize(count, ' is,s are')} kept, and can be read again below."
        messages.success(request, words)
    return redirect(reverse("scans", args=[name], query={"attention": 1} if count else None))


@require_POST
def settle_lookalikes(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.EDITOR)
    with refusal_shown(request):
        if "group" in request.POST:
            lookalikes.group_lookalikes(dataset=dataset, user=user_of(request))
            messages.success(request, "Each group is now one sample.")
        elif "distinct" in request.POST:
            lookalikes.confirm_distinct(dataset=dataset)
            messages.success(request, "They stay separate samples.")
    return redirect("scans", name)
