"""Routes for the bin, runs over a dataset, and corrected predictions."""

from django.urls import path

from inspection.api import bin

urlpatterns = [
    path("bin/", bin.Bin.as_view()),
    path("bin/empty/", bin.EmptyBin.as_view()),
    path("bin/<int:pk>/", bin.OneDeletion.as_view(), name="deletion"),
    path("bin/<int:pk>/restore/", bin.Restore.as_view()),
]
