"""Granian, serving the Django application: `python -m inspection.running.web_server HOST PORT`."""

import os
import sys

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from inspection.running.lifeline import follow_supervisor

_MOST_CONNECTIONS = 1024  # idle ones count too, so this is far above the threads

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
    server = Granian(
        "inspection.web.wsgi:application",
        address=sys.argv[1],
        port=int(sys.argv[2]),
        interface=Interfaces.WSGI,
        blocking_threads=settings.BRIXEL_WEB_THREADS,
        backpressure=_MOST_CONNECTIONS,
        workers_kill_timeout=3,
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig={
            "handlers": {name: {"class": "logging.StreamHandler"} for name in ("console", "access")}
        },
    )
    server.on_startup(follow_supervisor)
    server.serve()
