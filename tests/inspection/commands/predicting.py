"""`brixel predict` in this process, which spares each test the import of torch."""

import gc
import json
from argparse import ArgumentParser

from inspection.commands import predict


def brixel_predict(capsys, *words):
    """Its JSON, what it wrote to standard error, and its message if it failed."""
    parser, failure = ArgumentParser(), None
    predict.add_arguments(parser)
    capsys.readouterr()
    try:
        predict.run(parser.parse_args([*map(str, words), "--json"]))
    except SystemExit as ending:
        failure = ending.code
    gc.unfreeze()
    written = capsys.readouterr()
    return json.loads(written.out), written.err, failure
