"""One Celery worker for one queue: `python -m workers.app QUEUE`."""

import os
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import django
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging
from celery.worker import state

from inspection.running.lifeline import follow_supervisor
from inspection.running.starting import loading

_TRAINING_NICENESS = 10


def main(queue: str) -> None:
    if queue == "train":  # before any thread starts, since threads inherit it
        os.nice(_TRAINING_NICENESS)
    with suppress(OSError):  # when memory runs out, the kernel should end a worker, and not the database
        Path("/proc/self/oom_score_adj").write_text("500")
    # Idle threads of torch and of numpy spin, and so hold the cores that the other one, or a worker, needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    os.environ.setdefault("GOMP_SPINCOUNT", "2000")
    follow_supervisor()
    warnings.simplefilter("ignore", SecurityWarning)  # about running as root, as containers do
    os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
    with loading():
        django.setup()
    setup_logging.connect(lambda **_: None, weak=False)  # or Celery puts its own level over BRIXEL_LOG_LEVEL

    from inspection.broker.app import WAKE_TASK, app, wake
    from inspection.running.presence import stay_present, worker_name
    from inspection.services.jobs import QUEUE_OF_KIND
    from workers.runner import drain, work_of

    @app.task(name=WAKE_TASK)
    def work(queue: str) -> None:
        def stopping() -> bool:
            return state.should_stop is not None

        drain(queue, stopping)
        if queue == "predict":
            from workers.warm import warming

            for _ in warming():
                drain(queue, stopping)

    stay_present(queue)
    with loading():
        for kind, its_queue in QUEUE_OF_KIND.items():
            if its_queue == queue:
                work_of(kind)  # so that the first job does not wait for imports
    wake(queue)  # for what was queued while no worker ran
    # Prefork would break CUDA and child processes.
    worker = app.Worker(
        queues=[queue],
        hostname=f"{queue}-{worker_name()}",
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
    )
    worker.start()


if __name__ == "__main__":
    main(sys.argv[1])
