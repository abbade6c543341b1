"""The `brixel` command. Each subcommand is a module in inspection/commands, imported only when it runs."""

import argparse
import os
import sys
from importlib import import_module

from datasets.problems import InputError

COMMANDS = {
    "demo": "load simulated trays, train, predict, and keep serving",
    "serve": "run the web server and the workers until Ctrl-C",
    "web": "run the web server alone",
    "worker": "run workers alone",
    "adduser": "create a user, and print a link to set the password",
    "password": "print a one-time link to set a user's password",
    "token": "print a new API token for a user",
    "audit": "check every stored file against its hash",
    "backup": "copy everything to a folder, also while the server runs",
    "restore": "bring a backup back into an empty installation",
    "inspect": "say what Brixel reads in a scan or a table",
    "predict": "predict with a downloaded model, with no server",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "inspection.settings"
    name = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if name not in COMMANDS and _is_djangos(name):
        from django.core.management import execute_from_command_line

        return execute_from_command_line(sys.argv)
    parser = argparse.ArgumentParser(
        prog="brixel", epilog="Django's own commands, such as migrate and shell, work too."
    )
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command, summary in COMMANDS.items():
        subparser = subcommands.add_parser(
            command, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        if command == name:
            module = import_module(f"inspection.commands.{command}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    arguments = parser.parse_args(sys.argv[1:] or [name])
    try:
        arguments.run(arguments)
    except InputError as error:
        sys.exit(f"brixel: {error.detail}")
    except KeyboardInterrupt:
        sys.exit(130)


def _is_djangos(name: str) -> bool:
    if name.startswith("-"):
        return False
    import django
    from django.core.management import get_commands

    django.setup()
    return name in get_commands()
