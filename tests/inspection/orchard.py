"""Simulated spectra whose answers are known, and shorthand for training on them."""

import numpy as np

from tests.inspection.sheets import imported

WAVELENGTHS = np.arange(900, 1020, 5)
SUGAR_NM = 950


def spectra_table(count=40, *, seed=0, views=1, prefix="f", slope=1.0, bias=0.0, classes=("sour", "sweet")):
    """Brix deepens one band. `slope` and `bias` stand for another instrument."""
    random = np.random.default_rng(seed)
    band = np.exp(-(((WAVELENGTHS - SUGAR_NM) / 6) ** 2))
    lines = [",".join(["sample", "view", "Brix (°Bx)", "taste", "batch", *map(str, WAVELENGTHS)])]
    for number in range(count):
        brix = round(random.uniform(6, 9) + 4 * (number % 2), 2)
        for view in range(views):
            spectrum = 0.6 - 0.02 * (slope * brix + bias) * band + random.normal(0, 0.002, len(band))
            cells = [f"{prefix}{number:02}", f"v{view}", brix, classes[number % 2], "ABC"[number % 3]]
            lines.append(",".join(map(str, [*cells, *spectrum.round(5)])))
    return "\n".join(lines)


def stock(api, name="berries", table=None):
    api.post("/api/v1/datasets/", {"name": name}, format="json")
    imported(api, table or spectra_table(), "spectra", root=f"/api/v1/datasets/{name}")


def post(api, path, **fields):
    return api.post(f"/api/v1/{path}/", fields, format="json")


def created(response):
    assert response.status_code == 201, response.json()
    return response.json()


def refused(response, status=400):
    assert response.status_code == status, response.json()
    return response.json()


def train(api, **fields):
    return post(
        api, "models", **{"name": "sugar", "dataset": "berries", "target": "Brix", "method": "pls"} | fields
    )


def trained(api, **fields):
    return created(train(api, **fields))


def sides(api, model):
    return api.get(f"/api/v1/datasets/{model['dataset']}/splits/{model['split']}/").json()["sides"]
