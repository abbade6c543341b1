"""Resumable uploads: announce a file, then send it in pieces from `Upload-Offset`."""

import io
from uuid import UUID

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from datasets.problems import InputError
from inspection.api.base import ApiView
from inspection.api.fields import Input, Output
from inspection.models import Upload
from inspection.services import uploads
from inspection.web.admission import admitted


class NewUpload(Input):
    name = serializers.CharField(max_length=uploads.LONGEST_NAME, help_text="It may hold folders.")
    size = serializers.IntegerField(min_value=0, help_text="In bytes.")


class UploadSerializer(Output):
    url = serializers.SerializerMethodField()
    offset = serializers.SerializerMethodField()
    sha256 = serializers.CharField(source="file_id", allow_null=True, help_text="Once the file is whole.")

    class Meta:
        model = Upload
        fields = ["url", "id", "name", "size", "offset", "sha256"]

    def get_url(self, upload: Upload) -> str:
        return self.link("upload", upload.pk)

    def get_offset(self, upload: Upload) -> int:
        return uploads.offset_of(upload)


class _UploadView(ApiView):
    serializer_class = UploadSerializer

    def answer(self, row: object, status: int = 200) -> Response:
        response = super().answer(row, status)
        response["Upload-Offset"], response["Upload-Length"] = response.data["offset"], response.data["size"]
        response["Cache-Control"] = "no-store"
        return response


class NewUploads(_UploadView):
    @extend_schema(request=NewUpload, responses={201: UploadSerializer})
    def post(self, request: Request) -> Response:
        return self.answer(uploads.start(user=self.user, **self.parsed(NewUpload)), 201)


class OneUpload(_UploadView):
    def get(self, request: Request, pk: UUID) -> Response:
        """HEAD gives the same `Upload-Offset` header: continue from there."""
        return self.answer(uploads.upload_for(self.user, pk))

    @extend_schema(
        request={"application/offset+octet-stream": OpenApiTypes.BINARY},
        parameters=[OpenApiParameter("Upload-Offset", int, "header", required=True)],
    )
    def patch(self, request: Request, pk: UUID) -> Response:
        """The body is the next bytes of the file. Whatever arrives is kept."""
        upload, offset = uploads.upload_for(self.user, pk), request.headers.get("Upload-Offset", "")
        if not offset.isdecimal() or len(offset) > 18:
            raise InputError("bad_offset", "Say where this piece starts, in the header Upload-Offset.")
        with admitted(request, request.stream or io.BytesIO()) as body:
            return self.answer(uploads.append(upload=upload, offset=int(offset), read=body.read))

    def delete(self, request: Request, pk: UUID) -> Response:
        uploads.remove(upload=uploads.upload_for(self.user, pk))
        return Response(status=204)
