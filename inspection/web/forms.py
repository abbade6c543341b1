"""Reads multipart forms straight into the store's file system, for pages and the API alike.

Django's own parser drops the folders from file names, takes half a body for a whole one, and keeps every
file open. This one keeps folders, requires the closing boundary, and closes each file as it ends.
"""

import io
from pathlib import Path
from shutil import rmtree
from typing import IO, Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from multipart import MultipartError, MultipartSegment, ParserLimitReached, PushMultipartParser

from datasets.problems import InputError
from inspection import store
from inspection.errors import Forbidden, TooLarge
from inspection.services.uploads import clean_file_name
from inspection.web.admission import Body, admitted

MOST_PARTS = 5000
_SIGN_IN_FORM_BYTES = 4096


class ReceivedFile(UploadedFile):
    """A part of a form. Django closes it after the response, which removes whatever was not kept."""

    def __init__(self, hashed: store.HashedFile, folder: Path) -> None:
        super().__init__(io.BytesIO(), "upload", size=hashed.size)
        self.hashed = hashed
        self._folder = folder

    def close(self) -> None:
        rmtree(self._folder, ignore_errors=True)


class StoreUploadHandler(FileUploadHandler):
    def handle_raw_input(
        self,
        input_data: IO[bytes],
        META: Any,
        content_length: int,
        boundary: Any,
        encoding: str | None = None,
    ) -> Any:
        assert self.request is not None
        if not self.request.user.is_authenticated and content_length > _SIGN_IN_FORM_BYTES:
            raise Forbidden("not_authenticated", "Sign in before sending files.")
        folder = store.new_scratch_folder()
        files: MultiValueDict[str, ReceivedFile] = MultiValueDict()
        try:
            with admitted(self.request, input_data) as body:
                fields = _read_form(body, boundary, folder, files)
        except BaseException:
            files.clear()
            raise
        finally:
            if not files:
                rmtree(folder, ignore_errors=True)
        return fields, files


def _read_form(
    body: Body, boundary: bytes, folder: Path, files: MultiValueDict[str, ReceivedFile]
) -> QueryDict:
    fields = QueryDict(mutable=True)
    parser = PushMultipartParser(boundary, max_segment_count=MOST_PARTS)
    name, text, text_bytes, draft = "", b"", 0, None
    try:
        for event in parser.parse_blocking(body.read, store.PIECE_BYTES):
            if isinstance(event, MultipartSegment):
                name, text = event.name or "", b""
                draft = store.Draft(clean_file_name(event.filename), folder) if event.filename else None
            elif event and draft:
                draft.write(event)
            elif event:
                text += event
                text_bytes += len(event)
                if text_bytes > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
                    raise TooLarge(
                        f"The form's text is too long at {name!r}. Send a file with its file name."
                    )
            elif draft:
                files.appendlist(name, ReceivedFile(draft.finish(), folder))
            elif text:  # a browser sends an empty part for each field that was left blank
                fields.appendlist(name, text.decode(errors="replace"))
    except ParserLimitReached as error:
        raise TooLarge(
            f"A form holds at most {MOST_PARTS} files and fields, with short names. {error}."
        ) from None
    except MultipartError as error:
        raise InputError(
            "incomplete_upload", f"The upload broke off or is malformed, and nothing was stored. {error}."
        ) from None
    finally:
        if draft:
            draft.abandon()
    return fields
