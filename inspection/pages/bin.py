"""Asking before a deletion, and the bin that it goes to."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, model_for, one_of, user_of
from inspection.models import Dataset, Deletion, Role
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.services.bin import deleting
from inspection.services.bin.contents import deletion_for, visible_deletions
from inspection.services.bin.emptying import empty_bin, why_kept
from inspection.services.bin.restoring import restore
from inspection.services.visibility import samples_of


def _confirmed(
    request: HttpRequest, dataset: Dataset, then: str, delete: Callable[[], Deletion], **context: Any
) -> HttpResponse:
    if request.method == "POST":
        with refusal_shown(request):
            messages.success(request, f"The {delete()} is in the bin, from where you can restore it.")
            return redirect(then)
    return dataset_page(request, dataset, "", "bin/confirm.html", **context)


def delete_dataset(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name, Role.OWNER)
    return _confirmed(
        request,
        dataset,
        reverse("home"),
        lambda: deleting.delete_dataset(dataset=dataset, user=user),
        kind="dataset",
        row=dataset,
    )


def delete_scan(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    user = user_of(request)
    scan = one_of(dataset_for(user, name, Role.EDITOR).scans.all(), pk)
    return _confirmed(
        request,
        scan.dataset,
        reverse("scans", args=[name]),
        lambda: deleting.delete_scan(scan=scan, user=user),
        kind="scan",
        row=scan,
    )


def delete_sample(request: HttpRequest, name: str, pk: int) -> HttpResponse:
    user = user_of(request)
    sample = one_of(samples_of(dataset_for(user, name, Role.EDITOR)), pk)
    return _confirmed(
        request,
        sample.dataset,
        reverse("samples", args=[name]),
        lambda: deleting.delete_sample(sample=sample, user=user),
        kind="sample",
        row=sample,
    )


def delete_model(request: HttpRequest, ref: str) -> HttpResponse:
    user = user_of(request)
    model = model_for(user, ref, Role.EDITOR)
    return _confirmed(
        request,
        model.name.dataset,
        reverse("models", args=[model.name.dataset.name]),
        lambda: deleting.delete_model(model=model, user=user, every_version="every_version" in request.POST),
        kind="model",
        row=model,
        versions=model.name.versions.count(),
    )


def bin_page(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    page, owned = page_of(request, visible_deletions(user)), visible_deletions(user, Role.OWNER)
    erasable = set(owned.filter(pk__in=[one.pk for one in page]).values_list("pk", flat=True))
    return render(request, "bin/list.html", {"page": page, "erasable": erasable, "can_empty": owned.exists()})


@require_POST
def restore_one(request: HttpRequest, pk: int) -> HttpResponse:
    deletion = deletion_for(user_of(request), pk)
    with refusal_shown(request):
        for note in restore(deletion=deletion, user=user_of(request)):
            messages.warning(request, note)
        messages.success(request, f"The {deletion} is back.")
    return redirect("bin")


def empty(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    user = user_of(request)
    rows = visible_deletions(user, Role.OWNER)
    rows = rows.filter(pk=deletion_for(user, pk, Role.OWNER).pk) if pk else rows
    if not rows.exists():
        return redirect("bin")
    if request.method != "POST":
        return render(request, "bin/empty.html", {"listed": list(rows[:10]), "count": rows.count()})
    newest = request.POST.get("newest", "")[:15]  # what was deleted after the question was not asked about
    asked = list(rows.filter(pk__lte=int(newest) if newest.isdecimal() else 0))
    kept = empty_bin(deletions=asked)
    if len(kept) < len(asked):
        messages.success(request, f"{len(asked) - len(kept):,} deleted for good.")
    for deletion in kept[:5]:
        messages.warning(request, why_kept(deletion))
    return redirect("bin")
