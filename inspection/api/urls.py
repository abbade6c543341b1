from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from inspection.api import (
    datasets,
    jobs,
    lookalikes,
    methods,
    models,
    observations,
    predictions,
    references,
    scans,
    splits,
    uploads,
)

app_name = "api"

urlpatterns = [
    path("datasets/", datasets.Datasets.as_view(), name="datasets"),
    path("datasets/<str:name>/", datasets.OneDataset.as_view(), name="dataset"),
    path("datasets/<str:name>/members/", datasets.Members.as_view()),
    path("datasets/<str:name>/members/<str:username>/", datasets.OneMember.as_view()),
    path("datasets/<str:name>/references/", references.SharedReferences.as_view(), name="references"),
    path("datasets/<str:name>/scans/", scans.Scans.as_view(), name="scans"),
    path("datasets/<str:name>/scans/<int:pk>/", scans.OneScan.as_view(), name="scan"),
    path("datasets/<str:name>/scans/<int:pk>/segment/", scans.Segment.as_view()),
    path("datasets/<str:name>/scans/<int:pk>/observations/", scans.Draw.as_view()),
    path("datasets/<str:name>/scans/<int:pk>/overlay/", scans.Picture.as_view(), name="scan-overlay"),
    path(
        "datasets/<str:name>/scans/<int:pk>/preview/",
        scans.Picture.as_view(file_name="preview.jpg"),
        name="scan-preview",
    ),
    path("datasets/<str:name>/scans/<int:pk>/download/", scans.Download.as_view(), name="scan-download"),
    path("scans/<int:pk>/", scans.OneScan.as_view()),
    path("scans/<int:pk>/download/", scans.Download.as_view()),
    path("datasets/<str:name>/observations/", observations.Observations.as_view()),
    path(
        "datasets/<str:name>/observations/<int:pk>/",
        observations.OneObservation.as_view(),
        name="observation",
    ),
    path("datasets/<str:name>/observations/<int:pk>/mask/", observations.Mask.as_view()),
    path("datasets/<str:name>/observations/<int:pk>/crop/", observations.CropDownload.as_view(), name="crop"),
    path("datasets/<str:name>/lookalikes/", lookalikes.Lookalikes.as_view()),
    path("datasets/<str:name>/splits/", splits.Splits.as_view()),
    path("datasets/<str:name>/splits/<str:split>/", splits.OneSplit.as_view(), name="split"),
    path("methods/", methods.Methods.as_view()),
    path("models/", models.Models.as_view()),
    path("models/<str:ref>/", models.OneModel.as_view(), name="model"),
    path("models/<str:ref>/download/", models.ModelDownload.as_view(), name="model-download"),
    path("models/<str:ref>/promote/", models.Promote.as_view()),
    path("models/<str:ref>/predictions/", predictions.Predictions.as_view(), name="predictions"),
    path("predictions/<int:pk>/", predictions.OnePrediction.as_view(), name="prediction"),
    path(
        "predictions/<int:pk>/files/<str:file_name>",
        predictions.PredictionFile.as_view(),
        name="prediction-file",
    ),
    path("", include("inspection.api.truth_urls")),
    path("", include("inspection.api.model_urls")),
    path("uploads/", uploads.NewUploads.as_view(), name="uploads"),
    path("uploads/<uuid:pk>/", uploads.OneUpload.as_view(), name="upload"),
    path("jobs/<int:pk>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", jobs.CancelJob.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path(
        "docs/",
        SpectacularSwaggerSplitView.as_view(url_name="api:schema", template_name="api/docs.html"),
        name="docs",
    ),
]
