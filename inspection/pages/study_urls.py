"""Routes for the bin, invitations, the overview, the gallery and predictions."""

from django.urls import path

from inspection.pages import amendments, bin, gallery, invitations, overview, predictions, runs, scans

urlpatterns = [
    path("bin/", bin.bin_page, name="bin"),
    path("bin/empty/", bin.empty, name="bin-empty"),
    path("bin/<int:pk>/erase/", bin.empty, name="bin-erase"),
    path("bin/<int:pk>/restore/", bin.restore_one, name="bin-restore"),
    path("datasets/<name>/delete/", bin.delete_dataset, name="dataset-delete"),
    path("datasets/<name>/scans/<int:pk>/delete/", bin.delete_scan, name="scan-delete"),
    path("datasets/<name>/samples/<int:pk>/delete/", bin.delete_sample, name="sample-delete"),
    path("models/<ref>/delete/", bin.delete_model, name="model-delete"),
    path("sign-in/invitation/<token>/", invitations.accept, name="invitation"),
    path("datasets/<name>/settings/invitations/", invitations.invite, name="invite"),
    path("datasets/<name>/", overview.overview, name="dataset"),
    path("datasets/<name>/gallery/", gallery.gallery, name="gallery"),
    path("datasets/<name>/observations/<int:pk>/picture/", gallery.picture, name="fruit-picture"),
    path("datasets/<name>/scans/", scans.scans, name="scans"),
    path("datasets/<name>/scans/stop/", scans.stop_reading, name="stop-reading"),
    path("datasets/<name>/predictions/", predictions.past_predictions, name="predictions"),
    path("predictions/<int:pk>/correct/<int:position>/", amendments.correct, name="correct-answer"),
    path("models/<ref>/run/", runs.start, name="run-model"),
    path("runs/<int:pk>/", runs.run_page, name="run"),
]
