"""The Celery app. The web process sends with it by task name, and workers add the task."""

import logging

from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

QUEUES = ("predict", "ingest", "train")
WAKE_TASK = "brixel.wake"

logger = logging.getLogger(__name__)

app = Celery("brixel", fixups=[])
app.conf.update(
    accept_content=["json"],
    task_ignore_result=True,
    task_acks_late=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_cancel_long_running_tasks_on_connection_loss=False,
)
if settings.BRIXEL_BROKER_URL:
    app.conf.broker_url = settings.BRIXEL_BROKER_URL
    app.conf.broker_transport_options = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
else:
    TRANSPORT_ALIASES["folder"] = "inspection.broker.folder:Transport"
    app.conf.broker_url = "folder://localhost"
    app.conf.broker_transport_options = {"folder": str(settings.BRIXEL_HOME / "queues")}


def ping() -> None:
    """Raises if the broker does not answer."""
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0).default_channel.queue_declare(QUEUES[0])


def wake(queue: str) -> None:
    """The message names no job: a woken worker takes all that wait, so a lost or doubled one does no harm."""
    try:
        app.send_task(WAKE_TASK, args=[queue], queue=queue)
    except Exception as error:  # the job is stored, so no fault of the broker may fail the request
        logger.warning("The broker took no message for the %s queue; the sweep will retry. %s", queue, error)
