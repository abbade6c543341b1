from django.urls import include, path

from inspection.web.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("api/v1/", include("inspection.api.urls")),
    path("", include("inspection.pages.urls")),
]

handler400 = "inspection.web.errors.bad_request"
handler404 = "inspection.web.errors.not_found"
handler500 = "inspection.web.errors.server_error"
