"""Signed requests that are safe to repeat, and are repeated while the server is away or busy."""

import time
import uuid
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

_TIMEOUT = (10, 180)  # to connect, and between bytes; the server holds an answer for 60 s at most
_BUSY = (429, 502, 503, 504)


class BrixelError(Exception):
    """The server's own refusal: a stable `code`, and a `detail` that says what to do."""

    def __init__(self, code: str, detail: str, status: int | None = None) -> None:
        super().__init__(detail)
        self.code, self.detail, self.status = code, detail, status

    @property
    def is_about_the_input(self) -> bool:
        """Whether other files might be accepted, and the same ones never."""
        return not isinstance(self, Unreachable) and self.status in (None, 400, 409, 413, 415, 422)


class Unreachable(BrixelError):
    """The server stayed away or busy through every retry. The same call may work later."""


class Connection:
    def __init__(self, url: str, token: str, retries: int) -> None:
        if urlsplit(url).scheme not in ("http", "https"):
            raise BrixelError("bad_url", f"{url!r} is no address. Write it like http://lab-server:8000.")
        self.base = url.rstrip("/").removesuffix("/api/v1") + "/api/v1/"
        self._retries = retries
        retry = Retry(
            retries,
            allowed_methods=None,
            status_forcelist=_BUSY,
            backoff_factor=0.25,
            backoff_max=10,
            raise_on_status=False,
        )
        self._session = requests.Session()
        self._session.mount(self.base, HTTPAdapter(max_retries=retry))
        self._session.headers["Authorization"] = f"Bearer {token.strip()}"

    def request(
        self, method: str, path: str, *, headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        """`path` lies under /api/v1/, or is a URL that the server gave."""
        # The token goes only to the address that the user gave, whatever a proxy made of the server's URLs.
        url = urljoin(self.base, "./" + path.split("/api/v1/", 1)[-1].lstrip("/"))
        headers = ({"Idempotency-Key": uuid.uuid4().hex} if method == "POST" else {}) | (headers or {})
        for attempt in range(self._retries + 1):
            try:
                response = self._session.request(method, url, headers=headers, timeout=_TIMEOUT, **options)
            except requests.RequestException as error:
                raise self.unreachable(error) from error
            if response.ok:
                return response
            if (refusal := _refusal(response)).code != "request_in_progress":
                break
            time.sleep(min(attempt, 5))
        raise refusal

    def unreachable(self, error: Exception) -> Unreachable:
        cause = "its certificate is not trusted" if isinstance(error, requests.exceptions.SSLError) else None
        detail = f"{self.base} cannot be reached: {cause or 'check the address, and that the server runs'}."
        return Unreachable("unreachable", detail)


def _refusal(response: requests.Response) -> BrixelError:
    try:
        code, detail = response.json()["code"], response.json()["detail"]
    except (ValueError, KeyError, TypeError):  # a proxy's page, or another program at this address
        code, detail = "bad_answer", f"{response.url} answered {response.status_code} {response.reason}."
    is_passing = response.status_code in _BUSY or code == "request_in_progress"
    return (Unreachable if is_passing else BrixelError)(code, detail, response.status_code)
