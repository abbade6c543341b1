"""One-time links by which an owner lets someone in, with or without an account."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from knox.crypto import hash_token

from inspection.access import may
from inspection.errors import NotFound
from inspection.models import Dataset, Invitation, Role

LIFE = timedelta(days=14)
_USED_UP = "This invitation is used up, withdrawn or too old. Ask the dataset's owner for a new link."


def invite(*, dataset: Dataset, invitee: str, role: str, user: User) -> str:
    """The link's path. Only its hash is stored, so this is the one time it can be shown."""
    token = secrets.token_urlsafe(32)
    dataset.invitations.create(
        invitee=invitee,
        role=role,
        digest=hash_token(token),
        expires_at=timezone.now() + LIFE,
        created_by=user,
    )
    return reverse("invitation", args=[token])


def invitation_for(token: str) -> Invitation:
    """It counts only while whoever made it could still make it."""
    found = Invitation.objects.filter(
        digest=hash_token(token), expires_at__gt=timezone.now(), dataset__deletion=None
    ).first()
    if (
        found is None
        or not found.created_by.is_active
        or not may(found.created_by, found.dataset, Role.OWNER)
    ):
        raise NotFound(_USED_UP)
    return found


@transaction.atomic
def accept(*, invitation: Invitation, user: User) -> None:
    """`user` may be new and unsaved. A member's role is never lowered."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise NotFound(_USED_UP)
    if user.pk is None:
        user.save()
    members = invitation.dataset.memberships
    membership, _ = members.get_or_create(user=user, defaults={"role": invitation.role})
    membership.role = max(membership.role, invitation.role, key=Role.values.index)
    membership.save()
