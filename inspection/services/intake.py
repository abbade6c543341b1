"""The one door by which scans enter, from a page, the API or a prediction."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from datasets.archives import is_zip, unpack_zip
from datasets.captures import REFERENCE_ROLES, Capture, assemble_capture, assemble_references
from datasets.captures import References as SentReferences
from datasets.files import NamedFile
from datasets.modality import Modality
from datasets.problems import InputError
from inspection import store
from inspection.models import References
from inspection.services.file_sets import files_of


@dataclass(frozen=True)
class Sent:
    """Files as they arrived. Any of them may be a zip."""

    files: Sequence[NamedFile] = ()
    white: Sequence[NamedFile] = ()
    dark: Sequence[NamedFile] = ()
    references: References | None = None
    modality: Modality | None = None

    def __post_init__(self) -> None:
        if self.references and (self.white or self.dark):
            raise InputError("ambiguous_files", "Send either white and dark, or the id of shared references.")

    @property
    def has_references(self) -> bool:
        return bool(self.white or self.dark or self.references)

    def capture(self) -> Capture:
        if not self.files:
            raise InputError("no_file", "No file came. Send each file of the scan as `file`, or one zip.")
        capture = assemble_capture(self.files, white=self.white, dark=self.dark, modality=self.modality)
        return self.served(capture) if self.references else capture

    def served(self, capture: Capture) -> Capture:
        """The capture with the references that were sent in place of its own."""
        if self.references:
            shared = files_of(self.references.files)
            return SentReferences(*(tuple(shared.get(role, ())) for role in REFERENCE_ROLES)).serve(capture)
        sent = assemble_references(self.white, self.dark)
        return replace(capture, **{role: files for role in REFERENCE_ROLES if (files := getattr(sent, role))})


@contextmanager
def unpacked(sent: Sent) -> Iterator[Sent]:
    """The same with each zip's entries in its place. They last as long as the context."""
    with ExitStack() as folders:

        def opened(files: Sequence[NamedFile]) -> Iterator[NamedFile]:
            for file in files:
                if not is_zip(file.name):
                    yield file
                    continue
                entries = unpack_zip(file, folders.enter_context(store.scratch_folder()))
                if not entries:
                    raise InputError("no_file", f"{file.name} holds no files. Zip the scan's folder again.")
                # A zip stands for a folder, whose name may be all that names the scan.
                path = PurePosixPath(file.name).with_suffix("")
                parts = {part for entry in entries for part in entry.name.split("/")}
                is_named_inside = any(f"{part}.".startswith(f"{path.name}.") for part in parts)
                folder = path.parent if is_named_inside else path
                yield from (replace(entry, name=str(folder / entry.name)) for entry in entries)

        yield replace(
            sent, files=[*opened(sent.files)], white=[*opened(sent.white)], dark=[*opened(sent.dark)]
        )
