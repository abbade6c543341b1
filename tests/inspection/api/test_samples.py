import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.inspection.sheets import ROOT, imported, listed, values

pytestmark = pytest.mark.usefixtures("dataset")


def test_any_attribute_filters_samples_labels_and_spectra(api):
    imported(
        api,
        "sample,Brix (%),Variety,900,910,920\na,9,Gala,1,2,3\nb,12,Gala,1,2,4\nc,,Fuji,1,2,5\n",
        "spectra",
    )

    for filters, codes in [
        ({"variety": "gala"}, "ab"),
        ({"brix__gte": "12"}, "b"),
        ({"brix__lt": "12", "Variety": "Gala"}, "a"),
        ({"brix__missing": "true"}, "c"),
        ({"search": "B"}, "b"),
    ]:
        assert "".join(values(api, **filters)) == codes
        for what in ("labels", "spectra"):
            assert {row["sample"] for row in listed(api, what, **filters)} == set(codes)


@pytest.mark.parametrize("query", ["varity=Gala", "brix__gte=sweet", "excluded=maybe", "format=pdf"])
def test_a_mistaken_filter_is_refused_rather_than_ignored(api, query):
    imported(api, "sample,brix\na,1\n")

    assert api.get(f"{ROOT}/samples/?{query}").status_code == 400


def test_lists_take_as_many_queries_for_many_rows_as_for_few(api, pages):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for what in ("samples", "labels", "spectra", "imports", "attributes"):
                listed(api, what)
            for page in ("samples", "labels", "imports"):
                assert pages.get(f"/datasets/berries/{page}/").status_code == 200
        return len(captured)

    def add(numbers):
        rows = "".join(f"s{n},{n},v{n % 3},{n},2,3\n" for n in numbers)
        imported(api, f"sample,brix,variety,900,910,920\n{rows}", "spectra")

    queries()  # a token's first use is recorded
    add(range(2))
    first, again = queries(), queries()
    add(range(2, 150))
    assert (queries(), queries()) == (first, again)


def test_an_exclusion_keeps_its_reason_and_history(api):
    imported(api, "sample,brix\na,1\nb,2\n")
    address = listed(api, "samples")[0]["url"]

    assert api.patch(address, {"excluded": "dropped"}, format="json").json()["excluded"] == "dropped"
    assert list(values(api, excluded="true")) == ["a"]
    api.patch(address, {"excluded": ""}, format="json")
    latest = api.get(f"{address}history/").json()["results"][0]
    assert (latest["what"], latest["old"], latest["new"]) == ("exclusion", ["dropped"], [])


def test_a_sample_is_renamed_and_merged(api):
    imported(api, "sample,brix,variety\na,9.5,\nb,,Gala\n")
    first, second = (sample["url"] for sample in listed(api, "samples"))

    assert api.patch(first, {"code": "B"}, format="json").json()["code"] == "code_taken"
    assert api.patch(first, {"code": "007"}, format="json").json()["code"] == "007"
    assert api.post(f"{second}merge/", {"into": "7"}, format="json").json()["code"] == "unknown_sample"
    api.post(f"{second}merge/", {"into": "007"}, format="json")
    assert values(api) == {"007": {"brix": 9.5, "variety": "Gala"}}
