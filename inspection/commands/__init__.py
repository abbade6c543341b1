"""One file for each `brixel` command."""
