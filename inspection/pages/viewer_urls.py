"""Routes for the viewer and for masks."""

from django.urls import path

from inspection.pages import masks, scan, viewer

_SCAN = "datasets/<name>/scans/<int:pk>/"

urlpatterns = [
    path("datasets/<name>/masks/", masks.masks, name="masks"),
    path(f"{_SCAN}masks/", masks.masks, name="scan-masks"),
    path(f"{_SCAN}panel/", scan.set_panel, name="scan-panel"),
    path(f"{_SCAN}grid/", scan.set_grid, name="scan-grid"),
    path(f"{_SCAN}view/", viewer.describe, name="scan-view"),
    path(f"{_SCAN}view/tile/", viewer.tile),
    path(f"{_SCAN}view/spectrum/", viewer.spectrum),
    path(f"{_SCAN}view/regions/", viewer.regions),
    path(f"{_SCAN}view/heat/", viewer.heat),
]
