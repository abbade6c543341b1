from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from datasets.scan_settings import ScanSettings
from inspection.models.authored import Authored
from inspection.models.deletion import OUTSIDE_BIN, OutsideBin, deletion_field

validate_url_name = RegexValidator(
    r"^\w[\w.-]*\Z", "Use letters, digits, hyphens, dots and underscores only, since the name goes into URLs."
)


class Dataset(Authored):
    """One study."""

    name = models.CharField(max_length=64, validators=[validate_url_name])
    description = models.TextField(max_length=2000, blank=True)
    scan_settings = models.JSONField(default=dict, blank=True)
    revision = models.UUIDField(null=True, editable=False)  # new with each change to its fruit or labels
    deletion = deletion_field()

    objects = OutsideBin["Dataset"]()
    everything = models.Manager["Dataset"]()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(Lower("name"), condition=OUTSIDE_BIN, name="dataset_name_unique")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.name])

    def parsed_scan_settings(self) -> ScanSettings:
        return ScanSettings.model_validate(self.scan_settings)


class Role(models.TextChoices):
    """Each role may do all that those before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


class Membership(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=Role)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["dataset", "user"], name="one_role_per_member"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="membership_role_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user} is {self.role} of {self.dataset}"
