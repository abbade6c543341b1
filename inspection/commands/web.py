from argparse import Namespace

from inspection.running.address import Address, add_address_arguments
from inspection.running.server import serve_until_stopped

add_arguments = add_address_arguments


def run(arguments: Namespace) -> None:
    serve_until_stopped(Address.free(arguments.host, arguments.port), with_workers=False)
