"""Routes for samples, labels and tables."""

from django.urls import path

from inspection.api import attributes, imports, labels, samples, spectra

urlpatterns = [
    path("datasets/<str:name>/samples/", samples.Samples.as_view(), name="samples"),
    path("datasets/<str:name>/samples/<int:pk>/", samples.OneSample.as_view(), name="sample"),
    path("datasets/<str:name>/samples/<int:pk>/history/", samples.History.as_view()),
    path("datasets/<str:name>/samples/<int:pk>/merge/", samples.Merge.as_view()),
    path("datasets/<str:name>/observations/<int:pk>/exclusion/", samples.ObservationExclusion.as_view()),
    path("datasets/<str:name>/labels/", labels.Labels.as_view(), name="labels"),
    path("datasets/<str:name>/labels/template/", labels.Template.as_view(), name="label-template"),
    path("datasets/<str:name>/spectra/", spectra.Spectra.as_view(), name="spectra"),
    path("datasets/<str:name>/attributes/", attributes.Attributes.as_view()),
    path("datasets/<str:name>/attributes/<int:pk>/", attributes.OneAttribute.as_view(), name="attribute"),
    path("datasets/<str:name>/imports/", imports.Imports.as_view()),
    path("datasets/<str:name>/imports/<int:pk>/", imports.OneImport.as_view(), name="import"),
    path("datasets/<str:name>/imports/<int:pk>/undo/", imports.UndoImport.as_view()),
    path("datasets/<str:name>/archive/", samples.Archive.as_view(), name="archive"),
]
