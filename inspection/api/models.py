"""Training, uploading, looking at, promoting and downloading models."""

from dataclasses import asdict

from django.http import HttpResponseBase
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from inspection import store
from inspection.access import dataset_for, may, model_for, visible_models
from inspection.api.base import ApiView
from inspection.api.fields import SLOW_FIELDS, CheckSerializer, Files, Input, JsonObject, SlowOutput, Uploads
from inspection.api.reports import MetricsField
from inspection.models import Model, Role, Status
from inspection.models.dataset import validate_url_name
from inspection.services import training
from inspection.services.bin.deleting import delete_model
from inspection.services.label_changes import changed_labels
from inspection.services.model_uploads import upload_model
from inspection.services.reports import StoredReport
from inspection.web.downloads import file_response


class TrainingFields(Input):
    dataset = serializers.CharField()
    target = serializers.CharField(help_text="The attribute to predict.")
    target_kind = serializers.ChoiceField(
        ["class", "number"],
        default=None,
        allow_null=True,
        help_text="For a few whole numbers, which could be either.",
    )
    split = serializers.JSONField(
        default=None, allow_null=True, help_text="A stored split's name, or a rule."
    )


class NewModel(TrainingFields):
    name = serializers.CharField(max_length=64, validators=[validate_url_name])
    method = serializers.CharField(
        default=None,
        allow_null=True,
        help_text="By default `evidence` for cubes whose classes include a sound one, and else `auto`.",
    )
    options = JsonObject(default=dict, help_text="See GET methods/.")


class UploadedModel(Input):
    file = Files(help_text="A bundle, as a model's download gave it.")
    uploads = Uploads(help_text="The id of a resumable upload, in place of `file`.")
    name = serializers.CharField(
        max_length=64, validators=[validate_url_name], required=False, help_text="By default, the bundle's."
    )
    target = serializers.CharField(
        required=False, help_text="The attribute that it predicts here. By default, one of the same name."
    )


class ModelSerializer(SlowOutput):
    name = serializers.CharField(source="name.name")
    dataset = serializers.CharField(source="name.dataset.name")
    target = serializers.CharField(source="training_set.target.name")
    target_kind = serializers.CharField(source="training_set.target.kind")
    options = JsonObject()
    split = serializers.CharField(source="training_set.split.name", allow_null=True)
    corrects = serializers.CharField(
        source="corrects.ref", allow_null=True, help_text="The corrected version."
    )
    report = serializers.SerializerMethodField()
    metrics = MetricsField(source="manifest.metrics", allow_null=True)
    leaked = serializers.BooleanField(
        source="training_set.leaked", help_text="Fruit on two sides of its split turned out to be one fruit."
    )
    uploaded = serializers.BooleanField(help_text="It came as a bundle, whose metrics it repeats.")
    download = serializers.SerializerMethodField()

    class Meta:
        model = Model
        fields = [
            *SLOW_FIELDS,
            *(
                "ref",
                "name",
                "version",
                "live",
                "dataset",
                "target",
                "target_kind",
                "method",
                "options",
                "split",
            ),
            *("corrects", "uploaded", "metrics", "leaked", "report", "download", "created_at"),
        ]

    def get_url(self, model: Model) -> str:
        return self.link("model", model.ref)

    def get_report(self, model: Model) -> str | None:
        return self.link("model-report", model.ref) if model.report_id else None

    def get_download(self, model: Model) -> str | None:
        return f"{self.get_url(model)}download/" if model.bundle_id else None


class WholeModelSerializer(ModelSerializer):
    classes = serializers.ListField(child=serializers.CharField(), source="manifest.classes", allow_null=True)
    accepts = JsonObject(source="manifest.accepts", allow_null=True)
    correction = JsonObject(source="manifest.correction", allow_null=True)
    left_out = CheckSerializer(many=True, source="training_set.left_out")
    warnings = serializers.SerializerMethodField(help_text="Reasons to doubt the figures.")
    labels_changed = serializers.SerializerMethodField(
        help_text="Samples whose label has changed since training."
    )

    class Meta(ModelSerializer.Meta):
        fields = [
            *ModelSerializer.Meta.fields,
            "classes",
            "accepts",
            "correction",
            "left_out",
            "warnings",
            "labels_changed",
        ]

    @extend_schema_field(CheckSerializer(many=True))
    def get_warnings(self, model: Model) -> list[dict[str, str]]:
        if self._shows_fruit(model):
            return list(map(asdict, StoredReport(model).summary.warnings))
        return list(model.manifest.get("warnings", []))

    def get_labels_changed(self, model: Model) -> list[str]:
        return changed_labels(model.training_set) if self._shows_fruit(model) else []

    def _shows_fruit(self, model: Model) -> bool:
        user = self.context["request"].user
        return bool(model.report_id) and may(user, model.training_set.dataset, Role.VIEWER)


class ModelFilter(filters.FilterSet):
    name = filters.CharFilter("name__name")
    dataset = filters.CharFilter("name__dataset__name")
    method = filters.CharFilter("method")
    status = filters.ChoiceFilter("job__status", choices=Status.choices)


class Models(ApiView):
    queryset = Model.objects.none()
    filterset_class = ModelFilter

    def get_serializer_class(self) -> type[ModelSerializer]:
        return WholeModelSerializer if self.request.method == "POST" else ModelSerializer

    @extend_schema(responses=ModelSerializer(many=True))
    def get(self, request: Request) -> HttpResponseBase:
        return self.answer_page(visible_models(self.user).select_related("corrects__name"))

    @extend_schema(request=NewModel, responses={201: WholeModelSerializer, 202: WholeModelSerializer})
    def post(self, request: Request) -> Response:
        """Trains the name's next version. The first to finish is live; later ones wait to be promoted."""
        given = self.parsed(NewModel)
        given["dataset"] = dataset_for(self.user, given["dataset"], Role.EDITOR)
        return self.answer_slow(training.train_model(user=self.user, **given))


class ModelUploads(ApiView):
    serializer_class = WholeModelSerializer
    default_wait_seconds = 60

    @extend_schema(request=UploadedModel, responses={201: WholeModelSerializer, 202: WholeModelSerializer})
    def post(self, request: Request, name: str) -> Response:
        """Adds another server's model as its name's next version. Waits 60 s unless told otherwise."""
        dataset, given = self.dataset(Role.EDITOR), self.parsed(UploadedModel)
        files = [*given.pop("file"), *given.pop("uploads")]
        return self.answer_slow(upload_model(dataset=dataset, files=files, user=self.user, **given))


class OneModel(ApiView):
    serializer_class = WholeModelSerializer

    def get(self, request: Request, ref: str) -> Response:
        """`ref` is `name@3`, or `name` for the live version."""
        return self.answer(model_for(self.user, ref))

    def delete(self, request: Request, ref: str) -> Response:
        """Moves `name@3`, or every version of `name`, to the bin. The live one goes only with the rest."""
        model = model_for(self.user, ref, Role.EDITOR)
        delete_model(model=model, user=self.user, every_version="@" not in ref)
        return Response(status=204)


class Promote(ApiView):
    serializer_class = WholeModelSerializer

    @extend_schema(request=None)
    def post(self, request: Request, ref: str) -> Response:
        """Makes this the version that its name serves."""
        return self.answer(training.promote(model=model_for(self.user, ref, Role.EDITOR)))


class ModelDownload(ApiView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, ref: str) -> HttpResponseBase:
        """The bundle, for `brixel predict` and `mlmodels.load`."""
        model = model_for(self.user, ref)
        training.require_finished(model)
        assert model.bundle_id is not None
        return file_response(
            store.path_of(model.bundle_id), f"{model.name}-{model.version}.zip", attachment=True
        )
