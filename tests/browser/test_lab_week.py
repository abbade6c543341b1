"""From signing in to a downloaded model, by the pages alone."""

import zipfile

from playwright.sync_api import expect

from tests.inspection.trays import contents, labelled_trays

SLOW = {"timeout": 120_000}


def picked(files):
    return [
        {"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()
    ]


def test_sign_in_upload_label_train_predict_and_download(browser, user):
    browser.context.clear_cookies()
    browser.goto("/")
    browser.get_by_label("Username").fill("ada")
    browser.get_by_label("Password").fill("strawberry-field")
    browser.get_by_role("button", name="Sign in").click()
    browser.get_by_label("Name").fill("berries")
    browser.get_by_role("button", name="Create dataset").click()

    trays, sheet = labelled_trays(5)
    browser.get_by_role("link", name="Upload scans").click()
    browser.wait_for_load_state()
    browser.get_by_label("Choose files").set_input_files([one for files, _ in trays for one in picked(files)])
    for number, (_, codes) in enumerate(trays, 1):
        browser.get_by_label(f"Codes for tray{number}").fill(codes)
    browser.get_by_role("button", name="Upload").click()
    expect(browser.get_by_text("passes every check")).to_have_count(5, **SLOW)

    browser.get_by_role("link", name="Spreadsheets").click()
    browser.locator("input[type=file]").first.set_input_files(picked({"truth.csv": sheet.encode()}))
    browser.get_by_role("button", name="Preview").click()
    browser.get_by_role("button", name="Import").first.click()
    expect(browser.get_by_role("button", name="Undo")).to_be_visible(**SLOW)

    browser.goto("/datasets/berries/train/")
    browser.get_by_label("Name", exact=True).fill("defects")
    browser.locator("[name=target]").select_option("defect")
    browser.locator("[name=method][value=sstn]").check()
    browser.get_by_text("Options", exact=True).filter(visible=True).click()
    browser.get_by_label("Epochs").filter(visible=True).fill("2")
    browser.get_by_role("button", name="Train").click()
    with browser.expect_download(**SLOW) as download:
        browser.get_by_role("link", name="Download", exact=True).click(**SLOW)
    assert "weights.safetensors" in zipfile.ZipFile(download.value.path()).namelist()

    browser.get_by_role("link", name="Predict", exact=True).click()
    browser.get_by_label("Scan or table").set_input_files(picked(contents("new", 9)))
    browser.get_by_role("button", name="Predict").click()
    expect(browser.get_by_alt_text("Heat map of fruit")).to_have_count(6, **SLOW)
