"""Routes for training, reports, evaluations and comparisons."""

from django.urls import path

from inspection.pages import comparisons, curves, evaluations, model_upload, models, training

urlpatterns = [
    path("datasets/<name>/models/", models.models, name="models"),
    path("datasets/<name>/models/upload/", model_upload.upload, name="model-upload"),
    path("datasets/<name>/train/", training.train, name="train"),
    path("datasets/<name>/compare/", training.compare, name="compare"),
    path("models/<ref>/", models.model_page, name="model"),
    path("models/<ref>/labels-changed/", models.labels_changed, name="labels-changed"),
    path("models/<ref>/curves/", curves.curves, name="live-curves"),
    path("models/<ref>/promote/", models.promote, name="promote"),
    path("models/<ref>/evaluate/", evaluations.evaluate, name="evaluate"),
    path("models/<ref>/correct/", evaluations.evaluate, {"correcting": True}, name="correct"),
    path("evaluations/<int:pk>/", evaluations.evaluation_page, name="evaluation"),
    path("comparisons/<int:pk>/", comparisons.comparison_page, name="comparison"),
]
