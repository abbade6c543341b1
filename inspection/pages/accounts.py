"""Signing in, one-time links, and a user's own tokens."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from knox.models import AuthToken

from inspection.access import user_of
from inspection.errors import Forbidden
from inspection.services.accounts import SignInTokens, create_token, set_password_path

_BACKEND = "django.contrib.auth.backends.ModelBackend"

sign_in = auth.LoginView.as_view(template_name="accounts/sign_in.html")
sign_out = auth.LogoutView.as_view()
set_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    post_reset_login=True,
    post_reset_login_backend=_BACKEND,
    success_url=reverse_lazy("home"),
)
change_password = auth.PasswordChangeView.as_view(
    template_name="accounts/set_password.html",
    success_url=reverse_lazy("account"),
    extra_context={"validlink": True},
)


@login_not_required
def sign_in_link(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or (request.user != user and not SignInTokens().check_token(user, token)):
        raise Forbidden(
            "link_used", "This link is used up. `brixel password USER` prints one to set a password."
        )
    if request.user != user:
        login(request, user, _BACKEND)
    following = request.GET.get("next", "")
    is_ours = following.startswith("/") and url_has_allowed_host_and_scheme(following, None)
    return redirect(following if is_ours else "home")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, token = user_of(request), None
    tokens = AuthToken.objects.filter(user=user).order_by("-created")
    if "revoke" in request.POST:
        tokens.filter(token_key=request.POST["revoke"]).delete()
        messages.success(request, "The token no longer works.")
        return redirect("account")
    if request.method == "POST":
        token = create_token(user=user)
    first_password = None if user.has_usable_password() else set_password_path(user)
    context = {"tokens": tokens, "new_token": token, "first_password": first_password}
    return render(request, "accounts/account.html", context)
