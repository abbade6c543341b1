"""Finds past predictions by their input's name, a sample's code or an answer."""

import json

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from inspection.models import Prediction


def search_predictions(rows: QuerySet[Prediction], text: str) -> QuerySet[Prediction]:
    """Any part of the input's name, or the start of a code or a class."""
    if not (text := text.strip()):
        return rows
    found = Q(input_name__icontains=text)
    # Both databases write `"key": "value"`, but only SQLite escapes what is not ASCII.
    for start in {json.dumps(text)[:-1], json.dumps(text, ensure_ascii=False)[:-1]}:
        found |= Q(words__icontains=f'"sample": {start}') | Q(words__icontains=f'"value": {start}')
    return rows.alias(words=Cast("answer", TextField())).filter(found)
