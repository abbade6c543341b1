from argparse import ArgumentParser, Namespace

from inspection.broker.app import QUEUES
from inspection.running import supervisor
from inspection.running.installation import prepare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--queue", action="append", choices=QUEUES, help="may be repeated (default: all three)"
    )


def run(arguments: Namespace) -> None:
    prepare()
    queues = arguments.queue or QUEUES
    with supervisor.running(supervisor.workers(queues)):
        print(f"Working on {', '.join(queues)}. Ctrl-C stops it.", flush=True)
        supervisor.wait_until_stopped()
