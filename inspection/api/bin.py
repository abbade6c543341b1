"""What was deleted: listing it, restoring it, and deleting it for good."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.fields import Output
from inspection.models import Deletion, Role
from inspection.services.bin.contents import deletion_for, visible_deletions
from inspection.services.bin.emptying import empty_bin, erase, why_kept
from inspection.services.bin.restoring import restore


class BinEntrySerializer(Output):
    url = serializers.SerializerMethodField()
    dataset = serializers.CharField(source="dataset.name")
    deleted_by = serializers.CharField(source="created_by.username")
    deleted_at = serializers.DateTimeField(source="created_at")

    class Meta:
        model = Deletion
        fields = ["url", "id", "kind", "name", "dataset", "deleted_by", "deleted_at"]

    def get_url(self, deletion: Deletion) -> str:
        return self.link("deletion", deletion.pk)


class NotesSerializer(serializers.Serializer[Any]):
    notes = serializers.ListField(child=serializers.CharField())


class Bin(ApiView):
    serializer_class = BinEntrySerializer

    @extend_schema(responses=BinEntrySerializer(many=True))
    def get(self, request: Request) -> Response:
        """What was deleted in the datasets that you edit or own, newest first."""
        return self.answer_page(visible_deletions(self.user))


class EmptyBin(ApiView):
    serializer_class = NotesSerializer

    @extend_schema(request=None)
    def post(self, request: Request) -> Response:
        """Empties the bin of the datasets that you own. The notes say what had to stay."""
        kept = empty_bin(deletions=visible_deletions(self.user, Role.OWNER))
        return self.answer({"notes": list(map(why_kept, kept))})


class OneDeletion(ApiView):
    serializer_class = BinEntrySerializer

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(deletion_for(self.user, pk))

    def delete(self, request: Request, pk: int) -> Response:
        """For good. Refused while a model needs it."""
        erase(deletion=deletion_for(self.user, pk, Role.OWNER))
        return Response(status=204)


class Restore(ApiView):
    serializer_class = NotesSerializer

    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """The notes say what came back under another name."""
        return self.answer({"notes": restore(deletion=deletion_for(self.user, pk), user=self.user)})
