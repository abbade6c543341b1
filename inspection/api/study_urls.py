"""Routes for the bin, runs over a dataset, and corrected predictions."""

from django.urls import path

from inspection.api import bin, runs

urlpatterns = [
    path("bin/", bin.Bin.as_view()),
    path("bin/empty/", bin.EmptyBin.as_view()),
    path("bin/<int:pk>/", bin.OneDeletion.as_view(), name="deletion"),
    path("bin/<int:pk>/restore/", bin.Restore.as_view()),
    path("models/<str:ref>/runs/", runs.Runs.as_view()),
    path("runs/<int:pk>/", runs.OneRun.as_view(), name="run"),
    path("runs/<int:pk>/results/", runs.RunResults.as_view(), name="run-results"),
    path("predictions/<int:pk>/corrections/", runs.Amendments.as_view()),
    path("corrections/<int:pk>/", runs.OneAmendment.as_view(), name="amendment"),
]
