from tests.inspection.trays import contents, only, parts, uploaded


def test_scans_that_need_attention_get_references_together(pages, api, dataset, finish_jobs):
    good, files = uploaded(api, contents("good", 2)), contents()
    bare = uploaded(api, only(files, "tray"))
    assert "1 scan needs attention" in pages.get("/datasets/berries/scans/").text
    pair = {"white": parts(only(files, "WHITEREF")), "dark": parts(only(files, "DARKREF"))}
    pages.post("/datasets/berries/segment/?attention=1", pair)
    finish_jobs()
    assert api.get(bare["url"]).json()["units"] == "reflectance"
    assert api.get(good["url"]).json() == good
    assert "attention" not in pages.get("/datasets/berries/scans/").text
