"""A dataset with one of everything, named with hostile text, and a real address for every route."""

import re

from django.contrib.auth.models import User
from django.urls import URLResolver, get_resolver

from inspection.models import Dataset
from inspection.services import invitations
from tests.inspection import orchard, trays
from tests.inspection.orchard import created
from tests.inspection.photos import picture
from tests.inspection.sheets import imported

# A formula, two ways out of an attribute, a tag, and mathematics that matplotlib cannot set.
HOSTILE = "=\"' evil=1><evil>$^$"
API = "/api/v1"
TARGET, NUMBER = f"{HOSTILE}defect", f"{HOSTILE}brix"

_QUERIES = {
    "view/tile/": "?layer=natural&level=0&row=0&column=0",
    "view/spectrum/": "?x=5&y=5&side=1",
    "view/heat/": "?model=defects",
}


def routes(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, route)
        else:
            yield route


def sent_in_pieces(api, name, content):
    upload = created(orchard.post(api, "uploads", name=name, size=len(content)))
    api.patch(upload["url"], content, content_type="application/octet-stream", headers={"Upload-Offset": "0"})
    return upload["id"]


class Lab:
    """`ids` are by the word before them in a route, and `files` by the route's first word."""

    def __init__(self, api, owner):
        self._api = api
        scans = self._add_scans()
        self.ids = {"scans": scans[0]["id"], "observations": scans[0]["observations"][0]["id"]}
        self._add_rows(scans)
        self._add_models()
        dataset = Dataset.objects.get(name="berries")
        dataset.memberships.create(user=User.objects.create_user("bo"), role="viewer")
        self.ids["samples"] = dataset.samples.get(code=scans[0]["observations"][0]["sample"]).pk
        self.ids["attributes"] = dataset.attributes.get(name=TARGET).pk
        self.invitation = invitations.invite(dataset=dataset, invitee=HOSTILE, role="viewer", user=owner)

    def _post(self, path, **fields):
        return created(orchard.post(self._api, path, **fields))

    def _add_scans(self):
        scans, self._labels = [], []
        for seed in range(1, 5):
            files = {name.replace("tray", f"{HOSTILE}tray"): data for name, data in self._tray(seed).items()}
            fruit = {f"{HOSTILE}{seed}-{one.position}": one for one in trays.tray(seed).fruit}
            scans.append(trays.uploaded(self._api, trays.zipped(files), samples=list(fruit), view=HOSTILE))
            for code, one in fruit.items():
                defect = HOSTILE + "ab"[one.position % 2]
                for attribute, value in {TARGET: defect, NUMBER: round(float(one.brix), 1)}.items():
                    self._labels.append({"sample": code, "attribute": attribute, "value": value})
        return scans

    @staticmethod
    def _tray(seed):
        return trays.contents(f"tray{seed}", seed)

    def _add_rows(self, scans):
        api, ids, root = self._api, self.ids, "datasets/berries"
        self._post(f"{root}/attributes", name=TARGET, kind="class")
        self._post(f"{root}/attributes", name=NUMBER, kind="number", unit="<evil>")
        self._post(f"{root}/labels", labels=self._labels)
        quoted = '"' + HOSTILE.replace('"', '""')
        ids["imports"] = imported(api, f'sample,{quoted}batch"\n{quoted}1-1",{quoted}"\n')["id"]
        for seed in (1, 2):
            ids["uploads"] = sent_in_pieces(api, f"../{HOSTILE}{seed}.png", picture(seed))
            photo = self._post(f"{root}/scans", uploads=[ids["uploads"]], samples=f"{HOSTILE}photo{seed}")
        api.delete(photo["url"])
        ids["bin"] = api.get(f"{API}/bin/").json()["results"][0]["id"]
        white = trays.parts({name: data for name, data in self._tray(1).items() if "white" in name.lower()})
        ids["references"] = created(api.post(f"{API}/{root}/references/", {"white": white}))["id"]
        polygons = [{"class": HOSTILE, "points": trays.corners(scans[0]["observations"][0]["box"], 8)}]
        edit = self._post(
            f"{root}/scans/{ids['scans']}/regions", attribute=f"{HOSTILE}mark", polygons=polygons
        )
        ids["regions"], ids["edit"] = edit["regions"][0]["id"], edit["edit"]

    def _add_models(self):
        api, ids = self._api, self.ids
        fields = {"dataset": "berries", "target": TARGET, "name": "defects"}
        comparison = self._post("comparisons", candidates=["pls", "sam"], **fields)
        model = api.get(f"{API}/models/defects/").json()
        self._post("models", dataset="berries", target=NUMBER, name="brix", method="pls")
        evaluation = self._post("models/brix/evaluations", dataset="berries")
        prediction = self._post("models/defects/predictions", scan=ids["scans"], wavelengths=True)
        correction = self._post(f"predictions/{prediction['id']}/corrections", value=f"{HOSTILE}b")
        ids |= {"comparisons": comparison["id"], "evaluations": evaluation["id"], "splits": model["split"]}
        ids |= {"predictions": prediction["id"], "corrections": correction["url"].split("/")[-2]}
        ids |= {"runs": self._post("models/defects/runs")["id"], "jobs": model["job"].split("/")[-2]}
        ids |= {"datasets": "berries", "models": "defects", "members": "bo", "correct": 1}
        heatmap = prediction["results"][0]["heatmaps"][0]
        pictures = [prediction["overlay"], heatmap["image"], heatmap["values"]]
        self.files = {
            "predictions": [url.rpartition("/")[2] for url in pictures],
            "comparisons": _files_of(comparison),
            "models": _files_of(api.get(model["report"]).json()),
            "evaluations": _files_of(api.get(evaluation["report"]).json()),
        }

    def addresses(self, route, **ids):
        """One for each stored file that the route serves. A route with a new kind of id is a KeyError."""
        ids = self.ids | ids
        url = re.sub(r"(\w+)/<(?!\w*:?file_name)[^>]+>", lambda one: f"{one[1]}/{ids[one[1]]}", route)
        url += "".join(query for ending, query in _QUERIES.items() if route.endswith(ending))
        if "<" not in url:
            return [url]
        return [url.partition("<")[0] + name for name in self.files[url.removeprefix(API).split("/")[1]]]


def _files_of(report):
    tables = [f"{name}.{ending}" for name in report["tables"] for ending in ("csv", "xlsx")]
    return [f"{plot['name']}.svg" for plot in report["plots"]] + tables
