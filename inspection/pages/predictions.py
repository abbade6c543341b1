"""Trying a model on new fruit, looking at its answer, and finding past ones."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from inspection.access import dataset_for, model_for, one_of, user_of, visible_datasets, visible_predictions
from inspection.models import Model, Prediction, Scan
from inspection.pages.helpers import dataset_page, page_of, refusal_shown, sent_files
from inspection.pages.references_form import ReferencesForm, files_field
from inspection.pages.scans import listed_scans
from inspection.services import jobs, predictions
from inspection.services.learners import Learner
from inspection.services.prediction_search import search_predictions
from inspection.services.runs import visible_runs
from inspection.services.training import require_finished
from inspection.templatetags.answers import as_sure_as

_WAIT_SECONDS = 3  # most answers come sooner, and then no progress bar flashes by
_SCANS_OFFERED = 5
_MAP_NAMES = {"score_cam": "Score-CAM", "grad_cam": "Grad-CAM", "none": "none, which is quickest"}


class PredictForm(ReferencesForm):
    file = files_field("Choose files")
    xray = files_field("X-rays", "For those whose names do not say that they are X-rays.")
    scan = forms.ModelChoiceField(
        Scan.objects.none(),
        required=False,
        error_messages={"invalid_choice": "That scan is no longer in this dataset. Choose another."},
    )
    explain = forms.ChoiceField(label="Heat map", required=False)
    wavelengths = forms.BooleanField(label="Say which wavelengths decided each answer", required=False)

    def __init__(self, request: HttpRequest, model: Model) -> None:
        super().__init__(request, model.name.dataset)
        method = Learner.named(model.method, model.options).method
        self.fields["scan"].queryset = model.name.dataset.scans.all()  # type: ignore[attr-defined]
        maps = [(kind, _MAP_NAMES.get(kind, kind.replace("_", " "))) for kind in (*method.heatmaps, "none")]
        self.fields["explain"].choices = maps  # type: ignore[attr-defined]
        unwanted = {
            "xray": method.takes != "views",
            "wavelengths": not predictions.names_wavelengths(model),
            **dict.fromkeys(("white", "dark", "references"), model.manifest["accepts"]["modality"] != "cube"),
        }
        self.fields = {name: field for name, field in self.fields.items() if not unwanted.get(name)}
        self.order_fields(["file", "xray", "explain", "wavelengths"])


def predicting_context(request: HttpRequest, model: Model, ref: str) -> dict[str, str]:
    """For predictions/drop.html and predictions/script.html. The script's address keeps the asked `ref`."""
    learner = Learner.named(model.method, model.options)
    what, files = "a scan with its references, its folder or a zip", "-F file=@tray.zip"
    if len(model.manifest["accepts"].get("modalities", ())) > 1:
        what = "one fruit's photos and X-rays"
        files = "-F views=0,60 -F rgb=@0.jpg -F rgb=@60.jpg -F xray=@0.png -F xray=@60.png"
    elif learner.takes == "views":
        what, files = "one fruit's photos", "-F file=@front.jpg -F file=@back.jpg"
    elif model.manifest["accepts"]["modality"] != "cube":
        what, files = "a photo", "-F file=@photo.jpg"
    elif learner.takes == "spectra" and model.manifest["accepts"]["units"] is None:
        what, files = "a table of spectra, or a scan", "-F file=@spectra.csv"
    elif learner.takes == "spectra":
        what = "a scan with its references, its folder, or a table of spectra"
    address = request.build_absolute_uri(reverse("api:predictions", args=[ref]))
    return {"droppable": what, "curl": f'curl -H "Authorization: Bearer $TOKEN" {files} {address}'}


def predict(request: HttpRequest, ref: str) -> HttpResponse:
    user = user_of(request)
    require_finished(model := model_for(user, ref))
    form = PredictForm(request, model)
    if form.is_valid():
        with refusal_shown(request, form):
            made = predictions.predict(
                model=model,
                sent=form.sent(),
                photos={"xray": sent_files(request, "xray")},
                scan=form.cleaned_data.get("scan"),
                explain=form.cleaned_data["explain"],
                wavelengths=form.cleaned_data.get("wavelengths", False),
                user=user,
            )
            jobs.wait_for(made.job, _WAIT_SECONDS)
            return redirect(made)
    return dataset_page(
        request,
        model.name.dataset,
        "predictions",
        "predictions/new.html",
        model=model,
        form=form,
        page=page_of(request, listed_scans(request, model.name.dataset).order_by("-pk"), _SCANS_OFFERED),
        datasets=visible_datasets(user),
        **predicting_context(request, model, model.name.name if model.live else ref),
    )


def prediction_for(request: HttpRequest, pk: int) -> Prediction:
    rows = visible_predictions(user_of(request))
    return one_of(rows.select_related("job__dataset", "model__name__target", "model__training_set"), pk)


def likeliest(probabilities: Mapping[str, float] | None) -> list[tuple[str, float]]:
    return sorted((probabilities or {}).items(), key=lambda pair: -pair[1])[:4]


def shown_answer(prediction: Prediction) -> dict[str, Any]:
    folder = f"{reverse('api:prediction', args=[prediction.pk])}files/"
    answer = predictions.answer_of(prediction, lambda name: folder + name)
    for result in answer["results"]:
        result["chances"] = likeliest(result["probabilities"])
    return answer


def prediction_page(request: HttpRequest, pk: int) -> HttpResponse:
    prediction = prediction_for(request, pk)
    answer = shown_answer(prediction)
    page = Paginator(answer["results"], 100).get_page(request.GET.get("page"))
    amendments = prediction.amendments.filter(
        dataset__in=visible_datasets(user_of(request)), sample__deletion=None
    )
    latest = {one.position: one for one in amendments.select_related("job", "dataset", "sample")}
    for result in page:
        result["amendment"] = latest.get(result["position"])
    return dataset_page(
        request,
        prediction.job.dataset,
        "predictions",
        "predictions/one.html",
        prediction=prediction,
        model=prediction.model,
        answer=answer,
        page=page,
        unfinished=[one for one in latest.values() if one.job.status != "done"],
    )


def past_predictions(request: HttpRequest, name: str) -> HttpResponse:
    user = user_of(request)
    dataset = dataset_for(user, name)
    rows = visible_predictions(user).filter(model__name__dataset=dataset)
    if asked := request.GET.get("model"):
        rows = rows.filter(model__name__name=asked)
    found = search_predictions(rows, request.GET.get("q", ""))
    page = page_of(request, found.select_related("job", "created_by", "model__name"), 30)
    for prediction in page:
        prediction.summary = _summary((prediction.answer or {}).get("results", []))
    return dataset_page(
        request,
        dataset,
        "predictions",
        "predictions/list.html",
        page=page,
        names=list(dataset.model_names.select_related("live").order_by("name")),
        runs=visible_runs(user).filter(dataset=dataset)[:20],
    )


def _summary(results: list[dict[str, Any]]) -> str:
    values = [result["value"] for result in results]
    if not values or results[0]["probabilities"]:
        counts = Counter(values).most_common(4)
        return ", ".join(f"{count:,} {value}" if len(values) > 1 else value for value, count in counts)
    low, high = (as_sure_as(end(values), results[0]["interval"]) for end in (min, max))
    return f"{len(values):,} from {low} to {high}" if values[1:] else low
