from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from inspection.api import datasets, jobs, uploads

app_name = "api"

urlpatterns = [
    path("datasets/", datasets.Datasets.as_view(), name="datasets"),
    path("datasets/<name>/", datasets.OneDataset.as_view(), name="dataset"),
    path("datasets/<name>/members/", datasets.Members.as_view()),
    path("datasets/<name>/members/<username>/", datasets.OneMember.as_view()),
    path("", include("inspection.api.truth_urls")),
    path("uploads/", uploads.NewUploads.as_view(), name="uploads"),
    path("uploads/<uuid:pk>/", uploads.OneUpload.as_view(), name="upload"),
    path("jobs/<int:pk>/", jobs.OneJob.as_view(), name="job"),
    path("jobs/<int:pk>/cancel/", jobs.CancelJob.as_view()),
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="api:schema"), name="docs"),
]
