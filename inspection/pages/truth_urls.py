"""Routes for samples, labels and tables."""

from django.urls import path

from inspection.pages import attributes, imports, label_grid, sample, samples

urlpatterns = [
    path("datasets/<name>/samples/", samples.samples, name="samples"),
    path("datasets/<name>/samples/<int:pk>/", sample.sample_page, name="sample"),
    path("datasets/<name>/samples/<int:pk>/rename/", sample.rename, name="sample-rename"),
    path("datasets/<name>/samples/<int:pk>/merge/", sample.merge, name="sample-merge"),
    path("datasets/<name>/samples/<int:pk>/exclusion/", sample.set_exclusion, name="sample-exclusion"),
    path("datasets/<name>/exports/", samples.exports, name="exports"),
    path("datasets/<name>/labels/", label_grid.label_grid, name="label-grid"),
    path("datasets/<name>/attributes/", attributes.attributes, name="attributes"),
    path("datasets/<name>/attributes/<int:pk>/", attributes.change, name="attribute"),
    path("datasets/<name>/imports/", imports.imports, name="imports"),
    path("datasets/<name>/imports/<int:pk>/", imports.one_import, name="import"),
    path("datasets/<name>/imports/<int:pk>/undo/", imports.undo, name="import-undo"),
]
