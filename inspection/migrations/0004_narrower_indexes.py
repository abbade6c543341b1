import django.db.models.functions.text
import django.db.models.lookups
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inspection", "0003_lists_at_any_size"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="observation",
            name="fruit_of_dataset",
        ),
        migrations.RemoveIndex(
            model_name="observation",
            name="scanned_by_sample",
        ),
        migrations.RemoveIndex(
            model_name="observation",
            name="scanned_by_view",
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                models.F("attribute"),
                models.F("alone"),
                django.db.models.functions.text.Upper("vote"),
                models.F("sample"),
                models.F("source"),
                models.F("vote"),
                models.F("mean"),
                condition=models.Q(
                    django.db.models.lookups.LessThanOrEqual(
                        django.db.models.functions.text.Length("vote"), 200
                    ),
                    ("mean__isnull", True),
                ),
                name="samples_of_class",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("retired", False)),
                fields=["dataset", "scan", "position", "id", "source", "sample", "retired"],
                name="fruit_of_dataset",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("retired", False)),
                fields=["dataset", "sample", "source", "scan", "retired"],
                name="fruit_by_sample",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("retired", False), ("sample__isnull", False), ("scan__isnull", False)),
                fields=["dataset", "sample", "timepoint", "view", "scan", "source", "retired"],
                name="scanned_by_sample",
            ),
        ),
        migrations.AddIndex(
            model_name="observation",
            index=models.Index(
                condition=models.Q(("retired", False), ("sample__isnull", False), ("scan__isnull", False)),
                fields=["dataset", "view", "scan", "sample", "source", "retired"],
                name="scanned_by_view",
            ),
        ),
    ]
