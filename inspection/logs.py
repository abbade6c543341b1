"""Gives every log line the ids of the request and the job that it belongs to."""

import logging
from contextvars import ContextVar

request_id: ContextVar[str] = ContextVar("request_id", default="")
job_id: ContextVar[int | None] = ContextVar("job_id", default=None)


class Formatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s%(ids)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        ids = {"request": request_id.get(), "job": job_id.get()}
        record.ids = "".join(f" {name}={value}" for name, value in ids.items() if value)
        return super().format(record)
