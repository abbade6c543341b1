from django.urls import include, path

from inspection.pages import accounts, dataset_settings, home, jobs, predictions, scan, scans, upload

urlpatterns = [
    path("", home.home, name="home"),
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-in/<int:pk>/<token>/", accounts.sign_in_link, name="sign-in-link"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("set-password/<uidb64>/<token>/", accounts.set_password, name="set-password"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.change_password, name="change-password"),
    path("jobs/<int:pk>/", jobs.progress, name="job-progress"),
    path("jobs/<int:pk>/cancel/", jobs.cancel, name="job-cancel"),
    path("datasets/<name>/lookalikes/", scans.settle_lookalikes, name="lookalikes"),
    path("datasets/<name>/segment/", scans.segment_listed, name="segment-listed"),
    path("datasets/<name>/upload/", upload.upload, name="upload"),
    path("datasets/<name>/upload/plan/", upload.preview, name="upload-plan"),
    path("datasets/<name>/scans/<int:pk>/", scan.scan_page, name="scan"),
    path("datasets/<name>/scans/<int:pk>/outcome/", upload.outcome, name="scan-outcome"),
    path("datasets/<name>/scans/<int:pk>/names/", scan.save_names, name="scan-names"),
    path("datasets/<name>/scans/<int:pk>/draw/", scan.draw, name="scan-draw"),
    path("datasets/<name>/scans/<int:pk>/discard/", scan.discard, name="scan-discard"),
    path("datasets/<name>/scans/<int:pk>/change/", scan.change, name="scan-change"),
    path("datasets/<name>/scans/<int:pk>/segment/", scan.segment, name="scan-segment"),
    path("datasets/<name>/settings/", dataset_settings.settings_page, name="settings"),
    path("datasets/<name>/settings/members/", dataset_settings.set_member, name="set-member"),
    path("models/<ref>/predict/", predictions.predict, name="predict"),
    path("predictions/<int:pk>/", predictions.prediction_page, name="prediction"),
    path("", include("inspection.pages.truth_urls")),
    path("", include("inspection.pages.viewer_urls")),
    path("", include("inspection.pages.model_urls")),
    path("", include("inspection.pages.study_urls")),
]
