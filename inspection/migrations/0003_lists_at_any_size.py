from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def note_company(apps: Any, editor: Any) -> None:
    labels = apps.get_model('inspection', 'Label').objects.using(editor.connection.alias)
    place = {field: models.OuterRef(field) for field in ('sample', 'attribute', 'view', 'timepoint')}
    beside = labels.filter(**place).exclude(pk=models.OuterRef('pk'))
    labels.filter(models.Exists(beside) | models.Q(count=0)).update(alone=False)


class Migration(migrations.Migration):

    dependencies = [
        ('inspection', '0002_regions_photos_and_the_bin'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name='label',
            name='labels_of_sample',
        ),
        migrations.AddField(
            model_name='label',
            name='alone',
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name='trainingcase',
            name='moved',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='trainingset',
            name='imports',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='trainingset',
            name='last_label',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name='label',
            name='source',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='labels', to='inspection.tableimport'),
        ),
        migrations.AlterField(
            model_name='runanswer',
            name='run',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='inspection.run'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['sample', 'attribute', 'view', 'timepoint', 'alone', 'source'], name='labels_of_sample'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['source', 'attribute'], name='labels_of_import'),
        ),
        migrations.AddIndex(
            model_name='label',
            index=models.Index(fields=['attribute', 'alone', 'vote', 'sample', 'source', 'unanimous', 'mean', 'low', 'high'], name='values_of_attribute'),
        ),
        migrations.AddIndex(
            model_name='observation',
            index=models.Index(condition=models.Q(('sample__isnull', False), ('scan__isnull', False)), fields=['dataset', 'sample', 'timepoint', 'view', 'scan', 'source', 'retired'], name='scanned_by_sample'),
        ),
        migrations.AddIndex(
            model_name='observation',
            index=models.Index(condition=models.Q(('sample__isnull', False), ('scan__isnull', False)), fields=['dataset', 'view', 'scan', 'sample', 'source', 'retired'], name='scanned_by_view'),
        ),
        migrations.AddIndex(
            model_name='observation',
            index=models.Index(condition=models.Q(('excluded', ''), _negated=True), fields=['dataset'], name='excluded_fruit'),
        ),
        migrations.AddIndex(
            model_name='runanswer',
            index=models.Index(fields=['run', 'writer', 'id', 'sample', 'scan'], name='answers_of_run'),
        ),
        migrations.AddIndex(
            model_name='sample',
            index=models.Index(condition=models.Q(('excluded', ''), _negated=True), fields=['dataset', 'deletion'], name='excluded_samples'),
        ),
        migrations.AddIndex(
            model_name='scan',
            index=models.Index(fields=['dataset', 'deletion', 'modality'], name='scans_by_modality'),
        ),
        migrations.AddIndex(
            model_name='trainingcase',
            index=models.Index(condition=models.Q(('moved', True)), fields=['training_set'], name='moved_cases'),
        ),
        migrations.RunPython(note_company, migrations.RunPython.noop),
    ]
