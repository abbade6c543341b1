from argparse import ArgumentParser, Namespace

from inspection.running.installation import prepare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user")


def run(arguments: Namespace) -> None:
    prepare()
    from inspection.services.accounts import create_token, user_named

    print(create_token(user=user_named(arguments.user)))
