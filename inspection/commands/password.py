from argparse import ArgumentParser, Namespace

from inspection.running.installation import prepare
from inspection.running.server import last_url


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user")


def run(arguments: Namespace) -> None:
    prepare()
    from inspection.services.accounts import set_password_path, user_named

    print(last_url() + set_password_path(user_named(arguments.user)))
