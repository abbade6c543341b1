from django.db import transaction

from inspection import store
from inspection.services.file_sets import keep_files


def owner_of(dataset, *contents):
    """A row that needs files with these contents."""
    with store.scratch_folder() as folder, transaction.atomic():
        drafts = [store.draft_of(content, folder, f"{content.decode()}.raw") for content in contents]
        files = keep_files({"white": drafts})
        return dataset.references.create(name="tile", files=files, created_by=dataset.created_by)


def contents_in_store():
    return {path.read_bytes() for path in store.all_paths()}
