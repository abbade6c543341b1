"""Inviting someone to a dataset, and following the link."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from inspection.access import dataset_for, user_of
from inspection.models import Role
from inspection.pages.accounts import BACKEND
from inspection.pages.helpers import dataset_page, refusal_shown, require_valid
from inspection.services import invitations


class InvitationForm(forms.Form):
    invitee = forms.CharField(max_length=150, label="Who")
    role = forms.ChoiceField(choices=Role.choices, initial=Role.EDITOR, label="Their role")


@never_cache
@require_POST
def invite(request: HttpRequest, name: str) -> HttpResponse:
    dataset = dataset_for(user_of(request), name, Role.OWNER)
    if (withdrawn := request.POST.get("withdraw", "")[:15]).isdecimal():
        dataset.invitations.filter(pk=int(withdrawn)).delete()
        messages.success(request, "The link no longer works.")
        return redirect("settings", name)
    with refusal_shown(request):
        given = require_valid(InvitationForm(request.POST, prefix="invite"))
        link = request.build_absolute_uri(invitations.invite(dataset=dataset, user=user_of(request), **given))
        days = invitations.LIFE.days
        return dataset_page(
            request, dataset, "settings", "accounts/invited.html", link=link, days=days, **given
        )
    return redirect("settings", name)


@never_cache
@login_not_required
def accept(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link uses nothing up, since mail and chat programs open links by themselves."""
    invitation, is_new = invitations.invitation_for(token), not request.user.is_authenticated
    form = UserCreationForm(request.POST or None) if is_new else None  # type: ignore[var-annotated]
    if form is not None:
        form.fields["username"].help_text = "Such as ada or ada.smith, with no spaces."
    if request.method == "POST" and (form is None or form.is_valid()):
        user = user_of(request) if form is None else form.save(commit=False)
        invitations.accept(invitation=invitation, user=user)
        if is_new:
            login(request, user, BACKEND)
        return redirect(invitation.dataset)
    return render(request, "accounts/invitation.html", {"invitation": invitation, "form": form})
