"""Shorthand for sending tables to the dataset `berries`."""

import json
from html.parser import HTMLParser
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile

ROOT = "/api/v1/datasets/berries"
PAGES = "/datasets/berries"


def send(api, content, to="labels", name="sheet.csv", root=ROOT, **options):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    fields = {key: json.dumps(value) if isinstance(value, dict) else value for key, value in options.items()}
    return api.post(f"{root}/{to}/", {"file": file, **fields}, format="multipart")


def imported(api, content, to="labels", **options):
    response = send(api, content, to, **options)
    assert response.status_code == 201, response.json()
    return response.json()


def listed(api, what, root=ROOT, **filters):
    response = api.get(f"{root}/{what}/", filters)
    assert response.status_code == 200, response.json()
    return response.json()["results"]


def values(api, **filters):
    return {sample["code"]: sample["attributes"] for sample in listed(api, "samples", **filters)}


def downloaded(api, address, **filters):
    response = api.get(address, filters)
    assert response.status_code == 200, response.json()
    return b"".join(response.streaming_content)


def sent_back(pages, page, changes):
    """Submits a page's form with some fields changed."""
    address = f"{page.request['PATH_INFO']}?{page.request['QUERY_STRING']}"
    return pages.post(address, urlencode(form_values(page) | changes), "application/x-www-form-urlencoded")


def form_values(response):
    """What a browser would send of a page's forms, left as they are."""
    sent, selects = {}, []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, pairs):
            given = dict(pairs)
            if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
                sent[given["name"]] = given.get("value", "on" if "checked" in given else "")
            elif tag == "select":
                selects.append(given["name"])
            elif tag == "option" and ("selected" in given or selects[-1] not in sent):
                sent[selects[-1]] = given["value"]

    Reader().feed(response.text)
    return sent
