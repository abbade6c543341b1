import numpy as np
import pytest

from inspection.models import Attribute, Observation
from inspection.services.overview.confounding import set_apart
from inspection.services.overview.spectra import spectra_of
from tests.inspection.orchard import spectra_table, stock
from tests.inspection.sheets import imported, listed
from tests.inspection.trays import contents, only, uploaded

OVERVIEW = "/datasets/berries/"


def steps(page):
    return [step.words for step in page.context["steps"]]


def bars(page):
    return {bar.name: bar.samples for bar, _ in page.context["bars"]}


def test_it_says_what_is_left_to_do_and_follows_each_change(pages, api, dataset):
    assert "Add fruit" in pages.get(OVERVIEW).text
    uploaded(api, samples="a,b,c,d,e,f")
    uploaded(api, only(contents("bare", 2), "bare"))
    imported(api, "sample,judge,defect\na,x,rot\na,y,rot\na,z,sound\nb,x,sound\nc,x,sound\n")
    page = pages.get(OVERVIEW)
    assert steps(page)[:3] == [
        "1 scan failed a check, or could not be read.",
        "6 fruit have no code, and so can get no label.",
        "3 samples have no label for defect.",
    ]
    assert bars(page) == {"sound": 2, "rot": 1}
    assert [len(pages.get(step.address).context["page"]) for step in page.context["steps"][:3]] == [1, 6, 3]
    imported(api, "sample,defect\nd,rot\n")
    assert bars(pages.get(OVERVIEW)) == {"sound": 2, "rot": 2}


def test_each_bar_of_a_number_finds_the_fruit_that_it_counts(pages, api):
    stock(api)
    page = pages.get(OVERVIEW, {"by": Attribute.objects.get(name="Brix").pk})
    assert (sum(bars(page).values()), len(page.context["legend"]), page.context["warnings"]) == (40, 3, [])
    for bar, query in page.context["bars"]:
        assert len(pages.get(f"{OVERVIEW}gallery/?{query}").context["page"]) == bar.samples


def test_the_components_are_those_of_the_preprocessed_spectra(api):
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import scale

    stock(api)
    spectra = spectra_of(list(Observation.objects.all()), "snv")
    scores, shares = spectra.components()
    reference = PCA(2, svd_solver="full")
    np.testing.assert_allclose(scores, reference.fit_transform(scale(spectra.raw, axis=1)), atol=1e-8)
    np.testing.assert_allclose(shares, reference.explained_variance_ratio_)


def test_a_class_that_came_in_a_batch_of_its_own_is_warned_of(pages, api):
    stock(api, table=spectra_table().replace("sweet,A", "sweet,D").replace("sweet,B", "sweet,D"))
    assert pages.get(OVERVIEW).context["warnings"] == []
    imported(api, "sample,view,batch\n" + "".join(f"f{number:02},v0,D\n" for number in range(1, 40, 2)))
    [warning] = pages.get(OVERVIEW).context["warnings"]
    assert warning.startswith("taste coincides with batch")


def test_a_class_that_was_scanned_on_a_day_of_its_own_is_warned_of(pages, api, dataset):
    for seed, defect in ((1, "sound"), (2, "rot")):
        files = contents(f"t{seed}", seed)
        files[f"t{seed}.hdr"] += f"\nacquisition date = DATE(yyyy-mm-dd): 2027-01-0{seed}\n".encode()
        uploaded(api, files, samples="auto", attributes=f'{{"defect": "{defect}"}}')
    assert "defect coincides with the day of scanning" in pages.get(OVERVIEW).text


@pytest.mark.parametrize(
    ("fruit", "apart"),
    [
        ([("a", 1)] * 9 + [("b", 2), ("c", 2)] * 9, ["a"]),
        ([("a", day) for day in range(3)] * 40 + [("b", day) for day in range(3)] * 2, []),  # only rare
        ([("ab"[day % 2], day) for day in range(20)], []),  # one fruit a day
        ([("a", 1), ("b", 1)] * 9, []),
    ],
)
def test_only_real_coincidences_count(fruit, apart):
    assert set_apart(fruit) == apart


def test_the_gallery_corrects_the_label_that_applies_to_the_picture(pages, api, dataset):
    for seed, timepoint in enumerate(("0h", "24h")):
        uploaded(api, contents(timepoint, seed, rows=1, columns=1), samples="k", timepoint=timepoint)
    imported(api, "sample,timepoint,defect,variety\nk,0h,sound,\nk,24h,sound,\nk,,,gala\n")
    late = Observation.objects.get(timepoint="24h")
    for name, value in (("defect", "rot"), ("variety", "fuji")):
        form = {"attribute": Attribute.objects.get(name=name).pk, "fruit": late.pk, "value": value}
        assert pages.post(f"{OVERVIEW}gallery/", form).status_code == 302
    assert {(one["timepoint"], one["value"]) for one in listed(api, "labels")} == {
        ("0h", "sound"),
        ("24h", "rot"),
        ("", "fuji"),
    }
