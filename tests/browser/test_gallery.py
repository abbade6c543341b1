from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.inspection.orchard import stock
from tests.inspection.sheets import imported, listed, values
from tests.inspection.trays import uploaded


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def test_fruit_are_labelled_in_bulk_from_the_keyboard(browser, api, dataset):
    uploaded(api, samples="a,b,c,d,e,f")
    imported(api, "sample,defect\na,sound\n")
    browser.goto("/datasets/berries/gallery/")
    assert_accessible(browser)
    keys(browser, "ArrowRight", "ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight", "l", *"rot", "Enter")
    expect(browser.get_by_text("Saved 3 labels")).to_be_visible()
    expect(browser.get_by_label("Select e")).to_be_focused()
    keys(browser, "2")
    expect(browser.get_by_text("Saved 1 label:")).to_be_visible()
    assert [one.get("defect") for one in values(api).values()] == [
        "sound",
        "rot",
        "rot",
        "rot",
        "sound",
        None,
    ]

    browser.get_by_role("link", name="Unlabelled").click()
    expect(browser.locator(".tile")).to_have_count(1)


def test_a_point_of_the_overview_opens_its_fruit_which_is_deleted_and_restored(browser, api):
    stock(api)
    browser.goto("/datasets/berries/")
    assert_accessible(browser)
    point = browser.locator(".chart a").last
    assert point.text_content() == "f39: sweet"
    point.click()
    expect(browser.get_by_role("heading", name="Sample f39")).to_be_visible()
    assert_accessible(browser)
    browser.get_by_role("link", name="Delete sample").click()
    expect(browser.get_by_role("heading", name="Delete the sample f39?")).to_be_visible()
    assert "f39" in values(api)
    browser.get_by_role("button", name="Delete sample").click()
    expect(browser.get_by_role("heading", name="39 samples")).to_be_visible()
    assert_accessible(browser)
    browser.get_by_role("link", name="Bin", exact=True).click()
    assert_accessible(browser)
    browser.get_by_role("button", name="Restore f39").click()
    expect(browser.get_by_text("The sample f39 is back")).to_be_visible()
    assert listed(api, "labels", sample="f39", attribute="taste")[0]["value"] == "sweet"
    for address in ("/account/", "/datasets/berries/settings/", "/datasets/berries/train/"):
        browser.goto(address)
        assert_accessible(browser)
