"""Running a model over a whole dataset, and its table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, model_for, one_of, user_of
from inspection.models import Status
from inspection.pages.helpers import dataset_page, page_of, refusal_shown
from inspection.pages.predictions import likeliest
from inspection.services.runs import answers_of, run_model, visible_runs


@require_POST
def start(request: HttpRequest, ref: str) -> HttpResponse:
    user = user_of(request)
    model = model_for(user, ref)
    with refusal_shown(request):
        dataset = dataset_for(user, request.POST.get("dataset", ""))
        return redirect(run_model(model=model, dataset=dataset, user=user))
    return redirect("predict", ref)


def run_page(request: HttpRequest, pk: int) -> HttpResponse:
    run = one_of(visible_runs(user_of(request)), pk)
    page = page_of(request, answers_of(run)) if run.job.status == Status.DONE else None
    for answer in page or ():
        answer.chances = likeliest(answer.probabilities)
    return dataset_page(
        request, run.dataset, "predictions", "predictions/run.html", run=run, model=run.model, page=page
    )
