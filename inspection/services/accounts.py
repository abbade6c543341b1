"""Users, their tokens, and the one-time links that let them in."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from knox.models import AuthToken

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import TokenTerms

ADMINISTRATOR = "admin"


class SignInTokens(PasswordResetTokenGenerator):
    """A token holds the time of the last sign-in, so signing in uses it up."""

    key_salt = "brixel.sign-in"


def ensure_administrator() -> User:
    existing = User.objects.filter(is_superuser=True).order_by("pk").first()
    return existing or create_user(username=ADMINISTRATOR, administrator=True)


def create_user(*, username: str, administrator: bool = False) -> User:
    if User.objects.filter(username__iexact=username).exists():
        raise Conflict("name_taken", f"There is already a user {username!r}.")
    user = User(username=username, is_superuser=administrator)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError("bad_username", " ".join(error.messages)) from None
    user.save()
    return user


def user_named(username: str) -> User:
    user = User.objects.filter(username=username, is_active=True).first()
    if user is None:
        raise InputError("unknown_user", f"There is no user {username!r}. Create one with `brixel adduser`.")
    return user


@transaction.atomic
def create_token(*, user: User, name: str = "", days: int | None = None, only_predicts: bool = False) -> str:
    """Only the token's hash is stored, so this is the one time it can be shown."""
    row, token = AuthToken.objects.create(user=user, expiry=timedelta(days=days) if days else None)
    TokenTerms.objects.create(token=row, name=name, only_predicts=only_predicts)
    return str(token)


def set_password_path(user: User) -> str:
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[uid, default_token_generator.make_token(user)])


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[user.pk, SignInTokens().make_token(user)])
