"""Signing in, one-time links, and a user's own tokens."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from knox.models import AuthToken

from inspection.access import user_of
from inspection.errors import Forbidden
from inspection.services.accounts import SignInTokens, create_token, set_password_path

BACKEND = "django.contrib.auth.backends.ModelBackend"

sign_in = auth.LoginView.as_view(template_name="accounts/sign_in.html")
sign_out = auth.LogoutView.as_view()
set_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    post_reset_login=True,
    post_reset_login_backend=BACKEND,
    success_url=reverse_lazy("home"),
)


class _ChangePassword(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "accounts/set_password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password is changed."
    extra_context = {"validlink": True}


change_password = _ChangePassword.as_view()


@login_not_required
def sign_in_link(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or (request.user != user and not SignInTokens().check_token(user, token)):
        raise Forbidden(
            "link_used", "This link is used up. `brixel password USER` prints one to set a password."
        )
    if request.user != user:
        login(request, user, BACKEND)
    following = request.GET.get("next", "")
    is_ours = following.startswith("/") and url_has_allowed_host_and_scheme(following, None)
    return redirect(following if is_ours else "home")


class TokenForm(forms.Form):
    name = forms.CharField(max_length=64, required=False, help_text="Where it is used, such as Camera PC.")
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[("", "never"), (1, "in a day"), (30, "in 30 days"), (90, "in 90 days"), (365, "in a year")],
        coerce=int,
        empty_value=None,
        required=False,
    )
    only_predicts = forms.BooleanField(
        label="Only for predicting", required=False, help_text="It cannot list, change or download anything."
    )


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user, token = user_of(request), None
    tokens = AuthToken.objects.filter(user=user).select_related("terms").order_by("-created")
    if "revoke" in request.POST:
        tokens.filter(token_key=request.POST["revoke"]).delete()
        messages.success(request, "The token no longer works.")
        return redirect("account")
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        token, form = create_token(user=user, **form.cleaned_data), TokenForm()
    first_password = None if user.has_usable_password() else set_password_path(user)
    context = {"tokens": tokens, "new_token": token, "first_password": first_password}
    return render(request, "accounts/account.html", context | {"form": form, "now": timezone.now()})
