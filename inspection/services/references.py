"""A white and a dark that serve a batch of scans."""

from django.contrib.auth.models import User
from django.db import transaction

from datasets.captures import Capture
from datasets.problems import InputError
from datasets.readers import describe
from inspection.models import Dataset, References
from inspection.services.file_sets import keep_files, roles_of
from inspection.services.intake import Sent, unpacked


def add_references(*, dataset: Dataset, sent: Sent, user: User) -> References:
    with unpacked(sent) as opened:
        files = roles_of(opened.served(Capture("", ())))
        if "white" not in files:
            raise InputError(
                "no_file", "Send the white reference's files as `white`, and the dark's as `dark`."
            )
        shapes = {role: describe(group, dataset.parsed_scan_settings()) for role, group in files.items()}
        if len({(shape.width, shape.bands) for shape in shapes.values()}) > 1:
            sizes = ", ".join(
                f"the {role} is {shape.width} pixels wide with {shape.bands} bands"
                for role, shape in shapes.items()
            )
            raise InputError("reference_mismatch", f"These references do not belong together: {sizes}.")
        with transaction.atomic():
            return dataset.references.create(
                name=files["white"][0].name, files=keep_files(files), created_by=user
            )
