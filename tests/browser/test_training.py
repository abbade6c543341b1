import re

import pytest

from inspection.models import Model
from tests.inspection.orchard import stock

TRAIN = "/datasets/berries/train/"
PLS = {"target": "Brix", "split": "default", "method": "pls"}


@pytest.fixture(autouse=True)
def _spectra(api):
    stock(api)


def test_a_person_trains_watches_reads_the_report_and_follows_the_worst_sample(browser):
    browser.goto("/datasets/berries/models/")
    browser.get_by_role("link", name="Train a model").click()
    browser.get_by_label("What should it predict?").select_option("Brix")
    browser.get_by_text("Name and test fruit").click()
    browser.get_by_label("Split", exact=True).select_option("A new split…")
    browser.get_by_label("Kind").select_option("attribute")
    browser.get_by_label("Attribute", exact=True).select_option("batch")
    browser.get_by_label("Test values").fill("C")
    browser.check("[name=method][value=pls]")
    browser.locator(".method summary:visible").click()
    browser.fill("[name=pls-components]", "2")
    browser.get_by_role("button", name="Train").click()

    browser.get_by_role("heading", name="On 13 test fruit").wait_for()
    model = Model.objects.get()
    assert (model.ref, model.options["components"]) == ("berries-brix@1", 2)
    browser.locator(".plot [aria-label*=measured]").last.hover(force=True)
    assert re.match(r"f\d\d: measured", browser.inner_text(".tip"))
    worst = browser.locator("section", has_text="Worst-predicted").get_by_role("link").first
    code = worst.inner_text()
    worst.click()
    assert code in browser.inner_text("h1")
