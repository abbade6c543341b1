"""Codes, classes, views and the names of files and attributes stay text in whatever a GET answers."""

import csv
import io
import zipfile
from collections import Counter
from email.message import EmailMessage
from html.parser import HTMLParser
from urllib.parse import urlencode
from xml.etree import ElementTree

from tests.inspection.lab import API, HOSTILE, Lab, routes


def is_injected(markup):
    names = set()

    class Reader(HTMLParser):
        def handle_starttag(self, tag, pairs):
            names.update([tag, *dict(pairs)])

    Reader().feed(markup)
    return "evil" in names


def faults_in(kind, content, seen):
    """`seen` counts the kinds of file that held the text at all."""
    seen[kind] += b"evil" in content
    if kind == "svg":
        ElementTree.fromstring(content)
    if kind in ("html", "svg") and is_injected(content.decode()):
        yield "markup"
    elif kind == "csv":
        rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
        yield from (cell for row in rows for cell in row if cell.startswith("="))
    elif kind == "xml" and b"<f>" in content:
        yield "formula"
    elif content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                if name.startswith("/") or ".." in name.split("/"):
                    yield name
                if not name.startswith("imports/"):  # originals come back as they were sent
                    yield from faults_in(name.rpartition(".")[2], archive.read(name), seen)


def test_hostile_text_stays_text(api, pages, user, dataset):
    lab, seen, faults = Lab(api, user), Counter(), []
    pages.raise_request_exception = False
    search = urlencode(dict.fromkeys(("q", "search", "view", "attribute", "model"), HOSTILE))
    urls = [lab.invitation]
    for route in routes():
        if not route.startswith(("/sign-", "/set-password/", "/healthz", f"{API}/schema/")):
            urls += (own := lab.addresses(route))
            if "ref>" in route:
                urls += lab.addresses(route, models="brix")
            if route.endswith("/") and "?" not in own[0]:
                queries = ("format=csv", "format=xlsx") if route.startswith(API) else [search]
                urls += [f"{own[0]}?{query}" for query in queries]
    urls += [
        f"/datasets/berries/{page}?by={one.pk}"
        for page in ("", "gallery/")
        for one in dataset.attributes.all()
    ]
    urls += [f"{API}/scans/{scan.pk}/download/" for scan in dataset.scans.all()]

    for url in urls:
        response = pages.get(url)
        kind = response.get("Content-Type", "").partition(";")[0].partition("/")[2].removesuffix("+xml")
        faults += [(url, fault) for fault in faults_in(kind, response.getvalue(), seen)]
        header = EmailMessage()
        header["Content-Disposition"] = response.get("Content-Disposition", "inline")
        disposition = header["Content-Disposition"]
        seen["header"] += "evil" in disposition
        if response.status_code >= 500 or disposition.defects or set(disposition.params) - {"filename"}:
            faults.append((url, response.status_code, str(disposition)))
    assert not faults, "\n".join(map(str, faults))
    assert all(seen[kind] for kind in ("html", "svg", "csv", "xml", "header")), seen


def test_unescaped_text_would_be_noticed():
    assert all(map(is_injected, [HOSTILE, f'<a title="{HOSTILE}">', f"<a title='{HOSTILE}'>"]))
    assert list(faults_in("csv", HOSTILE.encode(), Counter()))
