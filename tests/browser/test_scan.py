from playwright.sync_api import expect

from tests.inspection.trays import codes, corners, uploaded


def test_fruit_are_named_redrawn_and_discarded_on_the_scans_page(browser, api, dataset):
    scan = uploaded(api)
    browser.on("dialog", lambda dialog: dialog.accept())
    browser.goto("/datasets/berries/")
    browser.get_by_role("link", name="tray 6 fruit, unnamed").click()
    for position, code in enumerate("abcdef", 1):
        browser.get_by_label(f"Code of fruit {position}").fill(code)
    browser.keyboard.press("Enter")
    expect(browser.get_by_text("The codes are saved")).to_be_visible()

    browser.get_by_role("button", name="Discard").first.click()
    expect(browser.get_by_label("Code of fruit 1")).to_have_value("b", timeout=60_000)
    browser.wait_for_load_state()
    browser.get_by_role("button", name="Redraw").first.click()
    scale = browser.locator("#outline").bounding_box()["width"] / scan["width"]
    box = scan["observations"][1]["box"]
    for x, y in corners(box, margin=5):
        browser.locator("#outline").click(position={"x": x * scale, "y": y * scale})
    with browser.expect_navigation():
        browser.get_by_role("button", name="Save outline").click()
    expect(browser.locator(".working")).to_have_count(0, timeout=60_000)

    after = api.get(scan["url"]).json()
    assert codes(after) == list("bcdef")
    assert abs(after["observations"][0]["box"]["top"] - box["top"] - 5) <= 1
