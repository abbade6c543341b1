"""Bearer tokens, stored as hashes. One may expire, and may be limited to prediction."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox.auth import TokenAuthentication
from knox.crypto import hash_token
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from inspection.errors import Forbidden
from inspection.models import Job, Prediction
from inspection.prepared import Prepared
from inspection.services.predictions import was_sent

# By route name. Anything else, such as a route that is added later, is closed to a limited token.
_FOR_PREDICTING = {
    "predictions": {"POST"},
    "prediction-plan": {"POST"},
    "uploads": {"POST"},
    "upload": {"GET", "HEAD", "PATCH", "DELETE"},
}


class BearerAuthentication(TokenAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AuthToken] | None:
        signed: tuple[User, AuthToken] | None = super().authenticate(request)
        if signed and only_predicts(signed[1]) and not _is_predicting(request, signed[0]):
            raise token_limited()
        return signed

    def authenticate_credentials(self, token: bytes) -> Any:
        """One query, where knox would read all of the user's tokens."""
        found = _token.first(hash_token(token.decode(errors="replace")))
        if found is None:
            raise AuthenticationFailed("Invalid token.")
        if found.expiry and found.expiry <= timezone.now():
            raise AuthenticationFailed("This token has expired. Make a new one on your account page.")
        return self.validate_user(found)


def only_predicts(token: object) -> bool:
    terms = getattr(token, "terms", None)
    return bool(terms and terms.only_predicts)


def token_limited() -> Forbidden:
    return Forbidden(
        "token_limited",
        "This token may only predict files that it sends. Make one without that limit on your account page.",
    )


@Prepared
def _token(digest: str) -> QuerySet[AuthToken]:
    return AuthToken.objects.select_related("user", "terms").filter(digest=digest)


def _is_predicting(request: Request, user: User) -> bool:
    """Asking for a prediction, or reading one that this user asked for.

    Never of a stored scan, whose pictures would show what such a token may not read.
    """
    route = request.resolver_match
    assert route is not None
    if request.method in ("GET", "HEAD") and route.url_name in ("prediction", "prediction-file"):
        own = Prediction.objects.filter(pk=route.kwargs["pk"], created_by=user).defer("answer").first()
        return own is not None and was_sent(own)
    if request.method == "GET" and route.url_name == "job":
        return Job.objects.filter(pk=route.kwargs["pk"], created_by=user, kind="predict").exists()
    return request.method in _FOR_PREDICTING.get(route.url_name or "", ())


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
