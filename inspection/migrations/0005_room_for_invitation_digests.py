from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("inspection", "0004_narrower_indexes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="invitation",
            name="digest",
            field=models.CharField(max_length=128, unique=True),
        ),
    ]
