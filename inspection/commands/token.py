from argparse import ArgumentParser, Namespace

from inspection.running.installation import prepare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("user")
    parser.add_argument("--name", default="", help="where it is used, as the account page will show")
    parser.add_argument("--days", type=int, choices=range(1, 3651), metavar="DAYS", help="until it expires")
    parser.add_argument("--only-predict", action="store_true", help="refuse every other call")


def run(arguments: Namespace) -> None:
    prepare()
    from inspection.services.accounts import create_token, user_named

    user, name = user_named(arguments.user), arguments.name[:64]
    print(create_token(user=user, name=name, days=arguments.days, only_predicts=arguments.only_predict))
