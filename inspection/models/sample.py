from django.db import models

CODE_LENGTH = 200


class Sample(models.Model):
    """One physical fruit."""

    dataset = models.ForeignKey("Dataset", models.CASCADE, related_name="samples")
    code = models.CharField(max_length=CODE_LENGTH)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["dataset", "code"], name="sample_code_unique_in_dataset"),
            models.CheckConstraint(condition=~models.Q(code=""), name="sample_has_a_code"),
        ]

    def __str__(self) -> str:
        return self.code
