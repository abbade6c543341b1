"""Fails any request or job whose SQL could leave what is remembered of a dataset stale.

`watched` is the tests' middleware, and `python -m tests.revisions QUEUE` is their worker.
"""

import re
import runpy

from django.db import connection
from django.db.backends.signals import connection_created

_REMEMBERED = "attribute|calibration|edit|label|observation|region|sample|scan"
_WRITE = re.compile(
    rf'(INSERT INTO|UPDATE|DELETE FROM) "?inspection_(({_REMEMBERED})\b|tableimport" SET .*"applied" = )'
)
_RENEWAL = 'UPDATE "inspection_dataset" SET "revision"'


def _renewed():
    """Django forgets this callback when its transaction ends or rolls back, so it marks one."""


def require_lock(execute, sql, parameters, many, context):
    result = execute(sql, parameters, many, context)
    if sql.startswith(_RENEWAL):
        connection.on_commit(_renewed)
    elif _WRITE.match(sql) and (sql.startswith("INSERT") or context["cursor"].rowcount):
        is_locked = any(callback is _renewed for _, callback, _ in connection.run_on_commit)
        assert is_locked, f"Call datasets.lock first, in the transaction of: {sql[:200]}"
    return result


def watched(get_response):
    def middleware(request):
        with connection.execute_wrapper(require_lock):
            return get_response(request)

    return middleware


def _watch(connection, **_):
    if require_lock not in connection.execute_wrappers:
        connection.execute_wrappers.insert(0, require_lock)


if __name__ == "__main__":
    connection_created.connect(_watch)
    runpy.run_module("workers.app", run_name="__main__")
