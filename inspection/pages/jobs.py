"""Live progress, for any page that waits on a job."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from inspection.access import job_to_cancel, row_for, user_of
from inspection.models import Job
from inspection.pages.helpers import refusal_shown
from inspection.services import jobs


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    job = row_for(user_of(request), Job.objects.all(), pk)
    return (
        HttpResponseClientRefresh() if job.finished else render(request, "parts/progress.html", {"job": job})
    )


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    job = job_to_cancel(user_of(request), pk)
    with refusal_shown(request):
        jobs.cancel(job=job)
    back = request.headers.get("Referer", "")
    return redirect(back if url_has_allowed_host_and_scheme(back, {request.get_host()}) else job.dataset)
