from argparse import ArgumentParser, Namespace

from inspection.running.installation import prepare
from inspection.running.server import last_url


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user")
    parser.add_argument("--admin", action="store_true", help="may see and change every dataset")


def run(arguments: Namespace) -> None:
    prepare()
    from inspection.services.accounts import create_user, set_password_path

    print(last_url() + set_password_path(create_user(username=arguments.user, administrator=arguments.admin)))
