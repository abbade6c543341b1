import pytest

from tests.inspection.sheets import PAGES, imported, values

GRID = f"{PAGES}/labels/"


@pytest.fixture(autouse=True)
def _labelled(api, dataset):
    imported(api, "sample,Brix (%),Variety\n007,12.3456789,Gala\n008,9.5,\n009,,\n")


def test_the_grid_is_filled_from_the_keyboard_and_the_clipboard(api, browser):
    browser.goto(GRID)
    browser.get_by_label("Brix of 007").focus()
    browser.keyboard.press("Enter")
    browser.keyboard.type("10.5\n11.5")
    browser.keyboard.press("ArrowRight")
    browser.keyboard.type("gala")
    browser.keyboard.press("ArrowUp")
    browser.keyboard.type("a slip")
    browser.keyboard.press("Escape")
    browser.get_by_label("Code of new sample 1", exact=True).focus()
    browser.context.grant_permissions(["clipboard-write"])
    browser.evaluate("text => navigator.clipboard.writeText(text)", "010\t7,5\tFuji\r\n011\t8\t\r\n")
    browser.keyboard.press("Control+v")
    browser.get_by_text("8 unsaved").wait_for()
    browser.keyboard.press("Control+s")
    browser.get_by_text("Saved 6 labels.").wait_for()

    assert values(api) == {
        "007": {"Brix": 12.3456789, "Variety": "Gala"},
        "008": {"Brix": 10.5},
        "009": {"Brix": 11.5, "Variety": "Gala"},
        "010": {"Brix": 7.5, "Variety": "Fuji"},
        "011": {"Brix": 8},
    }
