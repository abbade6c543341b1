"""Routes for samples, labels and tables."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
