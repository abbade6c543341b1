import sys
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from inspection.running.installation import prepare


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="compare sizes only, and read no file")
    parser.add_argument("--mend-from", type=Path, metavar="FOLDER", help="take sound copies from this backup")
    parser.add_argument("--set-aside", action="store_true", help="move orphans to orphans/ in the home")


def run(arguments: Namespace) -> None:
    prepare()
    from django.conf import settings

    from inspection.keeping import audit
    from inspection.models import StoredFile

    if faults := audit.database_faults():
        sys.exit("\n".join([*faults, "brixel: The database is damaged. Restore a backup into a new home."]))
    left = 0
    for finding in chain(
        audit.unsound_files(reading=not arguments.quick, mend_from=arguments.mend_from),
        audit.orphans(set_aside=arguments.set_aside),
    ):
        print(finding, flush=True)
        left += not finding.mended
    if left:
        sys.exit(
            f"brixel: Faults found: {left:,}. --mend-from BACKUP replaces files; --set-aside moves orphans."
        )
    print(f"All {StoredFile.objects.count():,} files in {settings.BRIXEL_HOME} are sound.")
