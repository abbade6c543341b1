"""The Django project: settings, rows, services, the API, pages, commands and the file store."""
