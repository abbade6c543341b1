from django.forms import Select
from django.forms.renderers import TemplatesSetting


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class LongSelect(Select):
    """Django's own renders two templates for each option."""

    template_name = "forms/long_select.html"
