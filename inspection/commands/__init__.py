"""One module for each `brixel` command, with `add_arguments` and `run`."""
