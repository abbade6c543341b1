"""References that scans share."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from inspection.api.base import ApiView
from inspection.api.captures import ReferenceFiles, sent_in
from inspection.api.fields import Output
from inspection.models import References, Role
from inspection.services.references import add_references


class ReferencesSerializer(Output):
    class Meta:
        model = References
        fields = ["id", "name", "created_at"]


class SharedReferences(ApiView):
    serializer_class = ReferencesSerializer

    @extend_schema(responses=ReferencesSerializer(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.answer_page(self.dataset().references.all())

    @extend_schema(request=ReferenceFiles, responses={201: ReferencesSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Give the `id` as `references` with each scan that they serve."""
        dataset = self.dataset(Role.EDITOR)
        sent = sent_in(self.parsed(ReferenceFiles), self.user)
        return self.answer(add_references(dataset=dataset, sent=sent, user=self.user), 201)
