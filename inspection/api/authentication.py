"""Bearer tokens, stored as hashes."""

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from knox.auth import TokenAuthentication


class BearerAuthentication(TokenAuthentication):
    def _cleanup_token(self, auth_token: object) -> bool:
        """Tokens never expire, so there is no need for knox to read all of a user's on every request."""
        return False


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
