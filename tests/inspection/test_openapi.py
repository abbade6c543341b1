"""Schemathesis against a real server: no 500, and no answer that the OpenAPI file does not describe.

BRIXEL_TEST_EXAMPLES=50 asks each call that often in each way, and BRIXEL_TEST_SEED asks other things.
"""

import os
from pathlib import Path

import pytest
import requests
import yaml
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from inspection.services import accounts
from tests.inspection.lab import HOSTILE, NUMBER, Lab

EXAMPLES = int(os.environ.get("BRIXEL_TEST_EXAMPLES", "3"))
SEED = int(os.environ.get("BRIXEL_TEST_SEED", "1"))


def description():
    """An answer's field that the file does not name is a mismatch too."""
    whole = yaml.load((Path(__file__).parents[2] / "docs/openapi.yaml").read_text(), yaml.CSafeLoader)
    for name, schema in whole["components"]["schemas"].items():
        if "properties" in schema and not name.endswith("Request"):
            schema.setdefault("additionalProperties", False)
    return whole


def real_fields(lab):
    """Random names are refused at the first look-up, so half the requests get these."""
    return {
        "dataset": "berries",
        "target": NUMBER,
        "attribute": NUMBER,
        "method": "pls",
        "candidates": ["pls", "svm"],
        "sample": f"{HOSTILE}2-1",
        "into": f"{HOSTILE}photo1",
        "user": "bo",
        "scan": lab.ids["scans"],
        "references": lab.ids["references"],
        "uploads": [lab.ids["uploads"]],
    }


class Prober:
    def __init__(self, url, token, lab):
        import schemathesis  # which takes seconds, so only where this test runs
        from schemathesis.checks import not_a_server_error
        from schemathesis.specs.openapi import checks

        schemathesis.serializer.alias("application/offset+octet-stream", "application/octet-stream")
        self.modes = list(schemathesis.GenerationMode)
        self.schema = schemathesis.openapi.from_dict(description())
        self.checks = [
            not_a_server_error,
            checks.status_code_conformance,
            checks.content_type_conformance,
            checks.response_schema_conformance,
        ]
        self.url, self.lab, self.session = url, lab, requests.Session()
        self.session.trust_env = False
        self.headers = {"Authorization": f"Bearer {token}", "Prefer": "wait=120"}
        self.faults, self.answered, self.count = {}, set(), 0

    def operations(self):
        """Reading first and deleting last, from the leaves up, so that each still finds its row."""
        found = [one.ok() for one in self.schema.get_all_operations()]
        stages = {"get": 0, "delete": 2}
        return sorted(found, key=lambda one: (stages.get(one.method, 1), -one.path.count("/")))

    def probe(self, operation):
        for url in self.lab.addresses(operation.path.translate({ord("{"): "<", ord("}"): ">"})):
            pairs = zip(operation.path.split("/"), url.split("/"), strict=True)
            real = {name[1:-1]: value for name, value in pairs if name.startswith("{")}
            if operation.method == "get":
                self.send(operation.Case(path_parameters=real))
        is_plain = operation.method == "get" and not operation.query  # so only its address can be wrong
        for mode in self.modes[is_plain:]:
            self.fuzz(operation, mode, real)

    def fuzz(self, operation, mode, real):
        @seed(SEED)
        @settings(
            max_examples=EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(operation.as_strategy(mode), st.integers(0, 7))
        def ask(case, chance):
            if chance < 7:
                case.path_parameters = real
            if chance % 2 == 0 and isinstance(case.body, dict):
                case.body = {key: real_fields(self.lab).get(key, one) for key, one in case.body.items()}
            self.send(case)

        try:
            ask()
        except Unsatisfiable:
            assert mode != self.modes[0], operation.label  # some calls take nothing that could be wrong

    def send(self, case):
        response = case.call(self.url, self.session, self.headers, timeout=150, allow_redirects=False)
        self.count += 1
        if response.status_code < 300:
            self.answered.add(case.operation.label)
        try:
            case.validate_response(response, checks=self.checks)
        except BaseExceptionGroup as group:
            fault = "; ".join(f"{one.title}: {one.message[:300]}" for one in group.exceptions)
            sent = f"{response.request.url[:300]} {case.body!r:.400}"
            self.faults.setdefault(f"{case.operation.label}: {fault}", sent)


@pytest.mark.timeout(240 + 30 * EXAMPLES)
def test_every_answer_is_as_described(api, user, dataset, live_server):
    prober = Prober(live_server.url, accounts.create_token(user=user), Lab(api, user))
    operations = prober.operations()
    for operation in operations:
        prober.probe(operation)
    print(f"{prober.count} requests to {len(operations)} calls, of which {len(prober.answered)} succeeded")
    assert not prober.faults, "\n\n".join(f"{fault}\n{sent}" for fault, sent in prober.faults.items())
    assert {one.label for one in operations if one.method == "get"} <= prober.answered


def test_a_file_is_served_to_a_client_that_accepts_only_its_kind(api, dataset):
    response = api.get("/api/v1/datasets/berries/archive/", headers={"Accept": "application/zip"})
    assert (response.status_code, response["Content-Type"]) == (200, "application/zip")
