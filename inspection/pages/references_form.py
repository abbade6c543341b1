"""The fields by which a page takes references: files, or a pair that the dataset shares."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpRequest

from datasets.problems import InputError
from inspection.access import user_of
from inspection.models import Dataset, References
from inspection.pages.helpers import sent_files
from inspection.services.intake import Sent
from inspection.services.uploads import finished_files
from inspection.store import HashedFile


class FilesInput(forms.FileInput):
    """Only a picker: views read the files with `sent_files`, which keeps their folders."""

    allow_multiple_selected = True

    def value_from_datadict(self, *arguments: Any) -> None:
        return None


def files_field(label: str, help_text: str = "") -> forms.Field:
    return forms.Field(label=label, help_text=help_text, required=False, widget=FilesInput)


class ReferencesForm(forms.Form):
    white = files_field("White reference", "Its header and data, whatever they are called.")
    dark = files_field("Dark reference")
    references = forms.ModelChoiceField(
        References.objects.none(), label="Or shared references", required=False, empty_label="None"
    )

    def __init__(self, request: HttpRequest, dataset: Dataset, *, bound: bool = True, **options: Any) -> None:
        super().__init__(request.POST if bound and request.method == "POST" else None, **options)
        self.request = request
        if dataset.references.exists():
            self.fields["references"].queryset = dataset.references.all()  # type: ignore[attr-defined]
        else:
            del self.fields["references"]

    def sent(self) -> Sent:
        files, white, dark = map(self._files, ("file", "white", "dark"))
        return Sent(files, white, dark, self.cleaned_data.get("references"))

    def _files(self, field: str) -> list[HashedFile]:
        """The upload page's script sends each file ahead, resumably, and then only its id."""
        try:
            ids = [UUID(one) for one in self.request.POST.getlist(f"{field}_uploads")]
        except ValueError:
            raise InputError("bad_upload", "That is not the id of an upload. Reload the page.") from None
        return [*sent_files(self.request, field), *finished_files(user_of(self.request), ids)]
