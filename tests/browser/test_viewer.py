import re

import numpy as np
import pytest
from playwright.sync_api import expect

from datasets.fruit import Box
from inspection.models import Prediction, Region
from inspection.services.regions import masks_in
from tests.browser.checks import assert_accessible
from tests.inspection.sheets import imported
from tests.inspection.trays import codes, corners, labelled_trays, uploaded


class Viewer:
    """A scan's page, addressed in the scan's own pixels while it is fitted to the stage."""

    def __init__(self, page, scan):
        self.page, self.scan = page, scan
        page.goto(f"/datasets/berries/scans/{scan['id']}/")
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("#stage")).to_have_attribute("aria-busy", "false")

    def place(self, x, y):
        stage, width, height = (
            self.page.locator("#stage").bounding_box(),
            self.scan["width"],
            self.scan["height"],
        )
        scale = min((stage["width"] - 32) / width, (stage["height"] - 32) / height)
        return (
            stage["x"] + stage["width"] / 2 + (x + 0.5 - width / 2) * scale,
            stage["y"] + stage["height"] / 2 + (y + 0.5 - height / 2) * scale,
        )

    def click(self, *pixels):
        for pixel in pixels:
            self.page.mouse.click(*self.place(*pixel))

    def drag(self, start, end):
        self.page.mouse.move(*self.place(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(*end))
        self.page.mouse.up()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()

    def colour(self, canvas, x, y):
        self.settle()
        read = """(canvas, [x, y]) => {
            const { left, top } = canvas.getBoundingClientRect();
            return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
        }"""
        return self.page.locator(f"#{canvas}-canvas").evaluate(read, self.place(x, y))

    def expect_pixels(self, count):
        expect(self.page.locator("#classes")).to_contain_text(f"bruise{count:,} px")


def middle(fruit):
    box = fruit["box"]
    return box["left"] + box["width"] // 2, box["top"] + box["height"] // 2


@pytest.fixture
def viewer(browser, api, dataset):
    return Viewer(browser, uploaded(api))


def test_regions_land_on_the_pixels_under_the_mouse_and_the_crosshair(viewer, browser):
    browser.get_by_label("New class").fill("bruise")
    browser.keyboard.press("Enter")
    viewer.choose("Rectangle")
    viewer.drag((10, 20), (39, 29))
    viewer.choose("25 × 25")
    viewer.click((100, 60))
    viewer.choose("Polygon")
    viewer.click((150, 10), (159, 10), (159, 29), (150, 29), (150, 10))
    viewer.expect_pixels(300 + 625 + 200)
    expected = np.zeros((124, 190), bool)
    expected[20:30, 10:40] = expected[48:73, 88:113] = expected[10:30, 150:160] = True
    assert np.array_equal(masks_in(Region.objects.current(), Box(0, 0, 124, 190))["bruise"], expected)
    assert viewer.colour("marks", 100, 60)[3] > 0

    browser.keyboard.press("b")
    browser.keyboard.press("e")
    viewer.drag((70, 60), (130, 60))
    viewer.expect_pixels(1125 - 9 * 25)
    browser.keyboard.press("Control+z")
    viewer.expect_pixels(1125)

    viewer.page.mouse.move(*viewer.place(5, 100))
    for key in ["e", "r", "Enter", *["Shift+ArrowRight"] * 3, "Shift+ArrowDown", "Enter"]:
        browser.keyboard.press(key)
    viewer.expect_pixels(1125 + 4 * 2)
    assert_accessible(browser)


def test_bands_and_components_are_shown_and_spectra_pinned_on_a_tablet(viewer, browser):
    browser.set_viewport_size({"width": 800, "height": 1100})
    x, y = middle(viewer.scan["observations"][0])
    viewer.settle()
    viewer.choose("Band")
    browser.get_by_role("slider", name="Band").fill("0")
    expect(browser.get_by_role("slider", name="Band")).to_have_attribute("aria-valuetext", "885 nm")
    red, green, blue, alpha = viewer.colour("scan", x, y)
    assert (green, blue, alpha) == (red, red, 255)
    assert red > viewer.colour("scan", 1, 1)[0]
    viewer.choose("MNF")
    assert viewer.colour("scan", 1, 1) == [20, 20, 20, 255]

    viewer.click((x, y), (x + 9, y))
    expect(browser.locator("#pins li")).to_have_count(2)
    with browser.expect_download() as download:
        browser.get_by_role("button", name="Download CSV").click()
    assert f'"tray",{x},{y},' in download.value.path().read_text()
    before = browser.locator("#zoom").text_content()
    browser.locator("#stage").press("+")
    expect(browser.locator("#zoom")).not_to_have_text(before)
    assert browser.evaluate("document.documentElement.scrollWidth") == 800
    assert_accessible(browser)


def test_fruit_are_named_redrawn_and_discarded(viewer, browser, api):
    browser.on("dialog", lambda dialog: dialog.accept())
    for position, code in enumerate("abcdef", 1):
        browser.get_by_label(f"Code of fruit {position}").fill(code)
    browser.keyboard.press("Enter")
    expect(browser.get_by_text("The codes are saved")).to_be_visible()
    browser.get_by_role("button", name="Discard").first.click()
    expect(browser.get_by_label("Code of fruit 1")).to_have_value("b")

    viewer.settle()
    browser.get_by_role("button", name="Redraw").first.click()
    browser.get_by_role("button", name="Fit").click()
    box = viewer.scan["observations"][1]["box"]
    viewer.click(*corners(box, margin=5))
    with browser.expect_navigation():
        browser.get_by_role("button", name="Save outline").click()
    expect(browser.locator(".working")).to_have_count(0)
    after = api.get(viewer.scan["url"]).json()
    assert codes(after) == list("bcdef")
    assert after["observations"][0]["box"]["top"] == box["top"] + 5


def test_a_viewer_lays_a_models_heat_map_over_the_scan_and_it_runs_once(browser, api, dataset):
    trays, sheet = labelled_trays(4)
    scan, *_ = [uploaded(api, files, samples=names) for files, names in trays]
    imported(api, sheet)
    api.post(
        "/api/v1/models/",
        {"name": "m", "dataset": "berries", "target": "brix", "method": "pls"},
        format="json",
    )
    dataset.memberships.update(role="viewer")
    viewer, fruit = Viewer(browser, scan), middle(scan["observations"][4])
    assert viewer.colour("marks", fruit[0] + 6, fruit[1] + 6)[3] == 0
    browser.get_by_label("Model of the heat map").select_option("m@1")
    for _ in range(2):
        expect(browser.locator(".colour-bar-words")).to_contain_text("brix")
        assert viewer.colour("marks", fruit[0] + 6, fruit[1] + 6)[3] > 150
        browser.reload()
    assert Prediction.objects.count() == 1
    expect(browser.get_by_role("radio", name="Brush")).to_have_count(0)


def test_a_stage_smaller_than_its_margins_still_draws(browser, api, dataset):
    viewer = Viewer(browser, uploaded(api))
    browser.locator("#stage").evaluate("stage => Object.assign(stage.style, { width: '20px', minWidth: 0 })")
    expect(browser.locator("#zoom")).to_have_text(re.compile(r"^[01]%"))
    viewer.settle()
