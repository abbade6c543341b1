import pytest

from datasets.problems import InputError
from inspection.errors import Conflict
from inspection.models import Observation, TrainingCase, TrainingSet
from inspection.services import truth
from inspection.services.labels import exclude
from tests.inspection.sheets import imported, values


def labels_by_place(dataset, name):
    observations = truth.trainable_observations(dataset)
    labels = truth.labels_for(observations, truth.target_named(dataset=dataset, name=name))
    return {(one.sample.code, one.view, one.timepoint): labels.get(one.pk) for one in observations}


def add_spectra(api, *places):
    rows = "".join(f"{place},{at},2,3\n" for at, place in enumerate(places))
    return imported(api, f"sample,view,timepoint,900,910,920\n{rows}", "spectra")


def test_the_narrowest_label_wins_and_never_applies_elsewhere(api, dataset):
    imported(
        api, "sample,view,timepoint,state\na,,,bruised\na,,Day 0,sound\na,top,day3,rotten\nb,top,,sound\n"
    )
    add_spectra(api, "a,top,day00", "a,top,day03", "a,base,day03", "b,top,", "b,base,")

    assert list(labels_by_place(dataset, "STATE").values()) == ["sound", "rotten", "bruised", "sound", None]


def test_excluded_samples_and_observations_are_not_trained_on(api, dataset, user):
    add_spectra(api, "a,top,", "a,base,", "b,top,")
    exclude(row=dataset.samples.get(code="b"), reason="mould", user=user)
    exclude(row=Observation.objects.get(view="base"), reason="blurred", user=user)

    assert [(one.sample.code, one.view) for one in truth.trainable_observations(dataset)] == [("a", "top")]


def test_a_few_whole_numbers_are_asked_about_once(api, dataset):
    imported(api, "sample,grade\na,1\nb,2\nc,2\n")
    add_spectra(api, "a,,", "b,,")

    with pytest.raises(InputError, match="whole numbers 1, 2"):
        truth.target_named(dataset=dataset, name="grade")
    assert truth.target_named(dataset=dataset, name="grade", kind="class").kind == "class"
    assert list(labels_by_place(dataset, "grade").values()) == ["1", "2"]
    assert imported(api, "sample,grade\na,1\n")["report"]["counts"]["labels"] == 0


def test_values_from_file_names_take_the_attributes_kind(api, dataset, user):
    sample = dataset.samples.create(code="a")
    truth.record_labels(
        samples=[sample], values={"brix": "12.5", "tree": "007"}, view="", timepoint="", user=user
    )

    assert values(api) == {"a": {"brix": 12.5, "tree": "007"}}
    for wrong in ("sweet", [1, 2]):
        with pytest.raises(InputError):
            truth.check_values(dataset=dataset, values={"Brix": wrong})


def test_merged_halves_keep_their_own_values_only_if_narrowed(api, dataset, user):
    imported(api, "sample,brix\n12,10.5\n12b,11.5\n")
    whole, half = dataset.samples.order_by("pk")

    with pytest.raises(Conflict):
        truth.move_labels(source=half, target=whole, user=user)
    truth.move_labels(source=half, target=whole, view="b", user=user)
    add_spectra(api, "12,a,", "12,b,")
    assert list(labels_by_place(dataset, "brix").values()) == [10.5, 11.5]


def test_undo_keeps_what_a_model_was_trained_on(api, dataset, finish_jobs):
    done = imported(api, "sample,brix,900,910,920\na,9.5,1,2,3\nb,8.5,1,2,4\n", "spectra")
    split = dataset.splits.create(name="mine", rule={})
    frozen = TrainingSet.objects.create(
        dataset=dataset, target={}, attribute=dataset.attributes.get(), split=split, scan_settings={}
    )
    case = TrainingCase.objects.create(
        training_set=frozen, observation=Observation.objects.first(), label=9.5
    )
    api.post(done["url"] + "undo/")
    finish_jobs()

    assert Observation.objects.get().pk == case.observation_id
    assert values(api) == {}
    imported(api, "sample,brix,900,910,920\na,9.5,1,2,3\n", "spectra")
    assert labels_by_place(dataset, "brix") == {("a", "", ""): 9.5}
