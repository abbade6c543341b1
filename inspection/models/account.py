from django.db import models

from inspection.models.authored import Authored
from inspection.models.dataset import Role


class Invitation(Authored):
    """A link that makes one person a member. Only its hash is stored, and using it deletes the row."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=8, choices=Role)
    invitee = models.CharField(max_length=150)  # as the owner knows them
    digest = models.CharField(max_length=128, unique=True)  # SHA-512, in hex
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"invitation for {self.invitee}"


class TokenTerms(models.Model):
    """What knox's own row does not hold. A token without terms has no name and no limit."""

    token = models.OneToOneField("knox.AuthToken", models.CASCADE, related_name="terms")
    name = models.CharField(max_length=64, blank=True)
    only_predicts = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
