from django.urls import include, path

from inspection.pages import accounts, home, jobs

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
    path("datasets/<name>/", home.home, name="dataset"),
    path("", include("inspection.pages.truth_urls")),
    path("", include("inspection.pages.model_urls")),
]
