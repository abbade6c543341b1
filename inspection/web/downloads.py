"""Responses that carry stored files. Views call these only after checking access to the owning row."""

from collections.abc import Iterable, Iterator
from mimetypes import guess_type
from pathlib import Path
from shutil import rmtree

from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from zipstream import ZipStream

from datasets.files import NamedFile
from inspection import store


def file_response(path: Path, name: str, *, attachment: bool = False) -> FileResponse:
    content_type = guess_type(name)[0] or "application/octet-stream"
    response = FileResponse(
        path.open("rb"), filename=name, as_attachment=attachment, content_type=content_type
    )
    response.block_size = store.PIECE_BYTES
    return response


def zip_response(
    files: Iterable[NamedFile], name: str, remove_after: Path | None = None
) -> StreamingHttpResponse:
    archive = ZipStream(sized=True)
    for file in files:
        archive.add_path(file.path, file.name)
    headers = {"Content-Length": len(archive), "Content-Disposition": content_disposition_header(True, name)}

    def pieces() -> Iterator[bytes]:
        try:
            yield from archive
        finally:
            if remove_after:
                rmtree(remove_after)

    return StreamingHttpResponse(pieces(), content_type="application/zip", headers=headers)
