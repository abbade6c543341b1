"""The fields that carry a capture, for scans and predictions alike."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from rest_framework import serializers

from datasets.modality import MODALITIES, modality_spelled
from inspection.access import row_for
from inspection.api.fields import Files, Input, Uploads
from inspection.models import References
from inspection.services.intake import Sent


class ReferenceFiles(Input):
    white = Files(help_text="The white reference's files, whatever they are called.")
    dark = Files()
    white_uploads = Uploads(help_text="In place of `white`.")
    dark_uploads = Uploads(help_text="In place of `dark`.")


class ReferenceFields(ReferenceFiles):
    references = serializers.IntegerField(required=False, help_text="The id of shared references.")


class ModalityField(serializers.ChoiceField):
    """Also takes other spellings, such as X-ray and photo."""

    def __init__(self, **options: Any) -> None:
        super().__init__(MODALITIES, required=False, **options)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(modality_spelled(str(data)) or data)


class CaptureFields(ReferenceFields):
    file = Files(help_text="Repeated for header, data and references; or one zip.")
    uploads = Uploads(help_text="The ids of resumable uploads, in place of `file`.")
    modality = ModalityField(
        help_text="By default, as the name pattern says. Else colour is rgb, and grey xray."
    )


def sent_in(given: Mapping[str, Any], user: User) -> Sent:
    shared = given.get("references")
    return Sent(
        files=[*given.get("file", ()), *given.get("uploads", ())],
        white=[*given["white"], *given["white_uploads"]],
        dark=[*given["dark"], *given["dark_uploads"]],
        references=None if shared is None else row_for(user, References.objects.all(), shared),
        modality=given.get("modality"),
    )
