"""Requests that stop in the middle of their body."""

from http.client import HTTPConnection

import requests


def half_sent(lab, method, path, body, headers):
    """Gives the connection, which stays open."""
    connection = HTTPConnection("127.0.0.1", lab.site.port, timeout=60)
    headers = {"Authorization": f"Bearer {lab.token}", "Content-Length": len(body), **headers}
    connection.request(method, f"/api/v1/{path}", body[: len(body) // 2], headers)
    return connection


def half_a_scan(lab):
    form = requests.Request(
        "POST", lab.site.url, files=[("file", file) for file in lab.new_tray().items()]
    ).prepare()
    return half_sent(
        lab, "POST", "datasets/berries/scans/", form.body, {"Content-Type": form.headers["Content-Type"]}
    )
