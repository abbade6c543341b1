"""Lists skip work by `Label.alone`, and models by what has happened since. Neither may change an answer."""

import random
from collections import Counter, defaultdict

import pytest
from django.db import connection

from datasets.problems import InputError
from inspection.models import Dataset, Deletion, Label, Observation, TrainingSet
from inspection.services.attributes import change_attribute, classes_of
from inspection.services.bin.deleting import delete_sample
from inspection.services.bin.restoring import restore
from inspection.services.datasets import lock
from inspection.services.imports import undo_import
from inspection.services.label_changes import _in_doubt, changed_labels, differing, note_missing_bases
from inspection.services.labels import Entry, set_labels
from inspection.services.learners import Learner
from inspection.services.overview.counts import balance_of
from inspection.services.sample_search import find_samples
from inspection.services.samples import merge_samples
from inspection.services.training_sets import freeze, observations_of
from inspection.services.verdicts import Verdict
from tests.inspection.orchard import spectra_table
from tests.inspection.sheets import imported, listed


def replayed():
    """The current labels, from every row in the order of writing."""
    latest = {}
    for one in Label.objects.select_related("source", "sample", "attribute").order_by("pk"):
        if (not one.source or one.source.applied) and not one.sample.deletion_id:
            latest[one.sample_id, one.attribute, one.view, one.timepoint, one.judge] = one
    return {key: one for key, one in latest.items() if one.readings}


def check(dataset):
    current, places = replayed(), defaultdict(list)
    for key, one in current.items():
        places[key[:4]].append(one)
    verdicts = [(place[0], Verdict(place[1], own)) for place, own in places.items()]
    assert set(Label.objects.current()) == set(current.values())
    assert Label.objects.count_current() == len(current)

    brix, taste = (dataset.attributes.get(name=name) for name in ("Brix", "taste"))
    for filters, holds in [
        ({"taste": "Sweet"}, lambda one: one.value == "sweet"),
        ({"Brix__gte": "9.001"}, lambda one: one.attribute == brix and one.value >= 9.001),
        ({"taste__missing": "false"}, lambda one: one.attribute == taste),
        ({"flagged": "true"}, lambda one: one.flags),
    ]:
        found = find_samples(dataset, filters).values_list("pk", flat=True)
        assert set(found) == {sample for sample, one in verdicts if holds(one)}, filters
    tastes = [(sample, one) for sample, one in verdicts if one.attribute == taste]
    won = Counter(name for _, name in {(sample, one.value) for sample, one in tastes} if name)
    assert {bar.name: bar.samples for bar in balance_of(taste).bars} == won
    assert balance_of(taste).labelled == len({sample for sample, _ in tastes})
    assert set(classes_of(taste)) == {name for _, one in tastes for name in one.readings}
    assert balance_of(brix).labelled == len({sample for sample, one in verdicts if one.attribute == brix})

    for frozen in TrainingSet.objects.all():
        everything = differing(frozen, observations_of(frozen))
        assert changed_labels(frozen) == sorted({code for code, _ in everything})


def test_shortcuts_change_no_answer_after_any_run_of_changes(api, dataset, user, finish_jobs):
    chance = random.Random(1)
    imported(api, spectra_table(16, views=2).replace(",v0,", ",,"), "spectra")

    def sample():
        return chance.choice(dataset.samples.order_by("pk"))

    def label():
        name = chance.choice(["Brix", "taste"])
        value = chance.choice([7, 8.5, 12, 90] if name == "Brix" else ["sour", "sweet", "bland"])
        return sample().code, name, value, chance.choice(["", "", "v1"]), chance.choice(["", "", "Ann", "Bo"])

    def type_in():
        code, name, value, view, judge = label()
        entry = Entry(code, name, chance.choice([[value], [value, value], []]), view, judge=judge, clear=True)
        set_labels(dataset=dataset, entries=[entry], user=user)

    def send_sheet():
        rows = [
            f"{code},{view},{judge}," + (f"{value}," if name == "Brix" else f",{value}")
            for code, name, value, view, judge in (label() for _ in range(4))
        ]
        imported(api, "\n".join(["sample,view,judge,Brix,taste", *rows]))

    def undo():
        if sheets := dataset.imports.filter(applied=True, kind="labels"):
            undo_import(table_import=chance.choice(sheets), user=user)
            finish_jobs()

    def bring_back():
        if deletion := Deletion.objects.last():
            restore(deletion=deletion, user=user)

    def merge():
        source, target = chance.sample(list(dataset.samples.order_by("pk")), 2)
        merge_samples(source=source, target=target, timepoint=source.code, user=user)

    def move():
        lock(dataset)
        seen = chance.choice(Observation.objects.current().order_by("pk"))
        seen.sample = sample()
        seen.save()

    def delete():
        delete_sample(sample=sample(), user=user)

    def learn():
        freeze(attribute=dataset.attributes.get(name="Brix"), learners=[Learner.named("pls", {})])

    set_labels(dataset=dataset, entries=[Entry("f00", "taste", ["tart", "dry"], "top")], user=user)
    learn()
    steps = [learn] + [type_in] * 6 + [send_sheet, undo, delete, bring_back, merge, move] * 2
    for step in [send_sheet, learn, *chance.sample(steps, len(steps))]:
        step()
        check(dataset)
    first = TrainingSet.objects.order_by("pk")[0]
    assert 0 < len(changed_labels(first)) < 16
    assert Label.objects.lone().exists()

    change_attribute(attribute=first.attribute, factor=2, user=user)
    assert len(changed_labels(first)) == 16


def test_a_set_without_a_basis_gets_one_and_keeps_its_changes(api, dataset, user):
    def relabel(code, value):
        set_labels(dataset=dataset, entries=[Entry(code, "Brix", [value], "v0")], user=user)

    imported(api, spectra_table(16), "spectra")
    frozen = freeze(attribute=dataset.attributes.get(name="Brix"), learners=[Learner.named("pls", {})])
    TrainingSet.objects.update(fingerprint="older", imports={}, last_label=0)
    relabel("f01", 30)
    note_missing_bases()
    frozen.refresh_from_db()
    relabel("f02", 30)
    assert changed_labels(frozen) == ["f01", "f02"]
    assert _in_doubt(frozen).count() == 2
    relabel("f01", frozen.cases.get(sample_code="f01").label)
    assert changed_labels(frozen) == ["f02"]


@pytest.mark.parametrize(
    "filters",
    [
        {"taste": "SWEET"},
        {"Brix__gte": "0"},
        {"Brix__missing": "true"},
        {"taste": " "},
        {"flagged": "false"},
        {"code": "f01"},
        {"search": "f0", "attribute.taste": "sweet"},
    ],
)
def test_a_filter_finds_nothing_of_another_dataset_or_in_the_bin(api, dataset, user, filters):
    for name in ("pears", "berries"):
        api.post("/api/v1/datasets/", {"name": name}, format="json")
        entries = [Entry(code, "taste", ["sweet"]) for code in ("f01", "f02", "f03")]
        entries += [Entry(code, "Brix", [9]) for code in ("f02", "f03")]
        set_labels(dataset=Dataset.objects.get(name=name), entries=entries, user=user)
    delete_sample(sample=dataset.samples.get(code="f03"), user=user)
    samples = {one["id"] for one in listed(api, "samples", **filters)}
    assert samples
    assert samples <= set(dataset.samples.values_list("pk", flat=True))
    labels = {one["id"] for one in listed(api, "labels", **filters)}
    assert labels == set(Label.objects.filter(sample__in=samples).values_list("pk", flat=True))


def test_a_long_note_is_kept_and_found_although_it_would_not_fit_the_index_of_classes(api, dataset, user):
    letters = "".join(map(chr, random.Random(0).sample(range(0x4E00, 0x9FA0), 800)))  # 3 bytes each
    notes = {f"f{length}": letters[:length] for length in (200, 201, 800)}
    set_labels(dataset=dataset, entries=[Entry(code, "note", [notes[code]]) for code in notes], user=user)
    for code, note in notes.items():
        assert [one["code"] for one in listed(api, "samples", note=note)] == [code]
    with pytest.raises(InputError, match="over 2500 bytes"):
        set_labels(dataset=dataset, entries=[Entry("f", "note", [letters + letters[:34]])], user=user)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL compiles queries")
def test_no_query_waits_to_be_compiled(dataset):
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW jit").fetchone() == ("off",)
