"""Celery: the app, the job runner, one file for each kind of job, and warm models."""
