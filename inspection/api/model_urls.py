"""Routes for reports, evaluations, corrections and comparisons."""

from django.urls import path

from inspection.api import comparisons, curves, evaluations, reports

urlpatterns = [
    path("models/<str:ref>/curves/", curves.LiveCurves.as_view()),
    path("models/<str:ref>/report/", reports.Report.as_view(), name="model-report"),
    path("models/<str:ref>/report/<str:file_name>", reports.ReportFile.as_view()),
    path("models/<str:ref>/evaluations/", evaluations.Evaluations.as_view()),
    path("models/<str:ref>/corrections/", evaluations.Corrections.as_view()),
    path("evaluations/<int:pk>/", evaluations.OneEvaluation.as_view(), name="evaluation"),
    path("evaluations/<int:pk>/report/", reports.Report.as_view(), name="evaluation-report"),
    path("evaluations/<int:pk>/report/<str:file_name>", reports.EvaluationReportFile.as_view()),
    path("comparisons/", comparisons.Comparisons.as_view()),
    path("comparisons/<int:pk>/", comparisons.OneComparison.as_view(), name="comparison"),
    path("comparisons/<int:pk>/report/<str:file_name>", comparisons.ComparisonFile.as_view()),
]
