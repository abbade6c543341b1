from playwright.sync_api import expect

from inspection.models import Label, Observation, Scan
from tests.browser.checks import assert_accessible
from tests.inspection.photos import picture
from tests.inspection.trays import contents, morning, only

UPLOAD = "/datasets/berries/upload/"


def choose_folder(browser, folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    browser.goto(UPLOAD)
    browser.get_by_label("Choose a folder").set_input_files(folder)


def test_a_folder_is_previewed_by_the_pattern_and_uploaded_with_its_shared_references(
    browser, dataset, tmp_path
):
    choose_folder(browser, tmp_path / "gala", morning(3))
    expect(browser.locator("#summary")).to_have_text("3 scans")
    browser.get_by_label("Name pattern").fill("{variety}/{sample}_{timepoint}_{view}")
    expect(browser.locator(".capture").first).to_contain_text(
        "variety gala sample k1 timepoint 24h view front"
    )
    browser.get_by_label("Use them for the scans that have none").check()
    expect(browser.get_by_text("with references")).to_have_count(3)
    browser.get_by_label("Codes for gala/k3_24h_front").fill("<b>odd</b>")

    def hold_up_the_first(route):
        browser.wait_for_timeout(500 * ("k1_" in route.request.post_data))
        route.continue_()

    browser.route("**/uploads/", hold_up_the_first)
    browser.get_by_role("button", name="Upload").click()
    expect(browser.get_by_role("link", name="1 fruit")).to_have_count(3, timeout=60_000)
    assert set(Observation.objects.values_list("sample__code", "timepoint", "calibration__units")) == {
        (code, "24h", "reflectance") for code in ("k1", "k2", "<b>odd</b>")
    }
    assert [scan.name[5:7] for scan in Scan.objects.order_by("pk")] == ["k1", "k2", "k3"]


def test_a_broken_connection_resumes_and_a_bad_scan_stops_no_other(
    browser, dataset, tmp_path, expected_errors
):
    expected_errors += ["ERR_FAILED", "status of 400"]
    files = contents("good") | {name: data[:-2] for name, data in only(contents("short", 2), "short").items()}
    files |= only(contents("short", 2), "short.hdr")
    choose_folder(browser, tmp_path / "trays", files)
    broken = []

    def break_once(route):
        if route.request.method == "PATCH" and route.request.url not in broken:
            broken.append(route.request.url)
            return route.abort()
        return route.continue_()

    browser.route("**/uploads/*/", break_once)
    browser.get_by_role("button", name="Upload").click()
    expect(browser.get_by_role("link", name="6 fruit")).to_be_visible(timeout=60_000)
    expect(browser.locator(".capture").last.locator(".error")).to_contain_text("bytes")
    assert (len(broken), Scan.objects.get().name) == (8, "trays/good")


def test_class_folders_label_their_photos_and_the_grid_shows_what_is_missing(browser, dataset, tmp_path):
    names = ["good/1_front", "good/1_back", "rotten/1_front"]
    choose_folder(
        browser, tmp_path / "set", {f"{name}.jpg": picture(seed) for seed, name in enumerate(names)}
    )
    browser.get_by_label("Record them as labels of").fill("quality")
    browser.get_by_label("Name pattern").fill("{sample}_{view}")
    expect(browser.locator(".capture").first).to_contain_text("view back")
    browser.get_by_role("button", name="Upload").click()
    expect(browser.get_by_role("link", name="1 fruit")).to_have_count(3)
    assert set(Label.objects.values_list("attribute__name", "vote")) == {
        ("quality", "good"),
        ("quality", "rotten"),
    }
    browser.get_by_role("link", name="See the scans").click()
    browser.get_by_role("link", name="Views of each fruit").click()
    expect(browser.get_by_text("1 sample lacks a view")).to_be_visible()
    assert_accessible(browser)
