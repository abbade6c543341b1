"""Routes for regions."""

from django.urls import path

from inspection.api import regions

_SCAN = "datasets/<str:name>/scans/<int:pk>/regions/"

urlpatterns = [
    path("datasets/<str:name>/regions/", regions.DatasetRegions.as_view(), name="dataset-regions"),
    path(_SCAN, regions.ScanRegions.as_view(), name="regions"),
    path(f"{_SCAN}undo/", regions.Undo.as_view()),
    path(f"{_SCAN}<int:region>/", regions.OneRegion.as_view(), name="region"),
    path(f"{_SCAN}<int:region>/mask/", regions.RegionMask.as_view()),
]
