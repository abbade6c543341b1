"""A lab's week, from signing in to a downloaded model, by the pages alone."""

import zipfile

import openpyxl
import pytest
from playwright.sync_api import expect

from inspection.models import Label, Region, Sample, Scan
from tests.browser.checks import assert_accessible, drop
from tests.inspection.trays import contents, labelled_trays

TRAYS = 5


def written(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def open_tab(page, name):
    page.get_by_role("navigation", name="Dataset").get_by_role("link", name=name).click()
    assert_accessible(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path()


def start_a_study(page):
    page.context.clear_cookies()
    page.goto("/")
    assert_accessible(page)
    page.get_by_label("Username").fill("ada")
    page.get_by_label("Password").fill("strawberry-field")
    press(page, "Sign in")
    page.get_by_label("Name").fill("berries")
    assert_accessible(page)
    press(page, "Create dataset")
    expect(page.get_by_role("heading", name="Add fruit")).to_be_visible()
    assert_accessible(page)


def drop_a_folder_of_trays(page, trays, folder):
    for files, _ in trays:
        written(folder, files)
    page.get_by_role("link", name="Upload scans").click()
    page.wait_for_url("**/upload/")
    drop(page, folder)
    for number, (_, codes) in enumerate(trays, 1):
        page.get_by_label(f"Codes for monday/tray{number}").fill(codes.replace("T1-2", "T1-Z"))
    press(page, "Upload")
    expect(page.get_by_text("passes every check")).to_have_count(TRAYS)
    assert_accessible(page)


def fix_a_fruits_name(page):
    open_tab(page, "Scans")
    page.get_by_role("link", name="tray1").click()
    page.get_by_label("Code of fruit 2").fill("T1-2")
    press(page, "Save codes")
    expect(page.get_by_text("The codes are saved")).to_be_visible()
    assert not Sample.objects.filter(code="T1-Z").exists()


def import_an_excel_sheet(page, sheet, path):
    book = openpyxl.Workbook()
    book.active.append(["sample", "defect", "brix"])
    for code, defect, brix in (line.split(",") for line in sheet.splitlines()[1:]):
        book.active.append([code, defect, float(brix)])
    book.save(path)
    open_tab(page, "Spreadsheets")
    page.locator("input[type=file]").first.set_input_files(path)
    press(page, "Preview")
    confirm = page.get_by_role("button", name="Import").first
    confirm.wait_for()
    assert_accessible(page)
    confirm.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert Label.objects.current().count() == 2 * Sample.objects.count() == 2 * 6 * TRAYS


def draw_a_region(page):
    page.goto(Scan.objects.get(name="monday/tray1").get_absolute_url())
    stage = page.locator("#stage:not([aria-busy=true])")
    stage.wait_for()
    page.get_by_label("New class").fill("bruise")
    press(page, "Add class")
    page.get_by_role("radiogroup", name="Tool").get_by_text("25 × 25").click()
    with page.expect_response(lambda reply: reply.request.method == "POST" and "regions" in reply.url):
        stage.click()
    assert (Region.objects.get().value, Region.objects.get().pixels) == ("bruise", 25 * 25)
    assert_accessible(page)


def compare_two_methods(page):
    open_tab(page, "Overview")
    open_tab(page, "Models")
    page.get_by_role("link", name="Compare methods").click()
    page.get_by_label("What should it predict?").select_option("defect")
    for method in ("auto", "random_forest"):
        page.uncheck(f"[name=method][value={method}]")
    assert_accessible(page)
    press(page, "Compare")
    expect(page.get_by_role("link", name="Download XLSX")).to_be_visible()
    expect(page.locator("tbody").first.locator("tr")).to_have_count(2)
    assert_accessible(page)
    page.locator("tbody a").first.click()
    expect(page.get_by_role("heading", name="test fruit").first).to_be_visible()
    expect(page.get_by_text("outdated")).to_have_count(0)
    assert_accessible(page)
    return page.url


def correct_a_label(page, model):
    open_tab(page, "Labels")
    cell = page.get_by_label("defect of T2-1")
    cell.fill("healthy" if cell.input_value() != "healthy" else "bruised")
    press(page, "Save")
    expect(page.get_by_text("Saved 1 label.")).to_be_visible()
    open_tab(page, "Models")
    expect(page.get_by_text("outdated", exact=True)).to_be_visible()
    page.goto(model)
    expect(page.locator(".note", has_text="This model is outdated")).to_contain_text("for 1 fruit: T2-1")


def predict_and_correct_an_answer(page, folder):
    drop(page, written(folder, contents("new", 9)))
    expect(page.get_by_alt_text("Heat map of fruit")).to_have_count(6)
    assert_accessible(page)
    page.get_by_role("link", name="Change answer of fruit 4").click()
    page.get_by_label("True defect").fill("healthy")
    page.get_by_label("Sample code").fill("F-4")
    assert_accessible(page)
    press(page, "Save the correction")
    expect(page.get_by_text("corrected to healthy")).to_be_visible()
    assert Sample.objects.get(code="F-4").observations.get().position == 4
    open_tab(page, "Predictions")
    page.get_by_label("File name, code or answer").fill("friday")
    press(page, "Search")
    expect(page.get_by_role("link", name="friday/new")).to_be_visible()


def download_the_model_and_its_table(page, model):
    page.goto(model)
    assert "weights.safetensors" in zipfile.ZipFile(downloaded(page, "Download")).namelist()
    page.get_by_role("link", name="Predict", exact=True).click()
    page.get_by_role("heading", name="A whole dataset").wait_for()
    assert_accessible(page)
    press(page, "Run")
    with downloaded(page, "Download for Excel").open("rb") as table:
        assert openpyxl.load_workbook(table).active.max_row == 1 + 6 * (TRAYS + 1)
    assert_accessible(page)


@pytest.mark.timeout(900)
def test_a_labs_week(browser, tmp_path):
    trays, sheet = labelled_trays(TRAYS)
    start_a_study(browser)
    drop_a_folder_of_trays(browser, trays, tmp_path / "monday")
    fix_a_fruits_name(browser)
    import_an_excel_sheet(browser, sheet, tmp_path / "truth.xlsx")
    draw_a_region(browser)
    model = compare_two_methods(browser)
    correct_a_label(browser, model)
    predict_and_correct_an_answer(browser, tmp_path / "friday")
    download_the_model_and_its_table(browser, model)
