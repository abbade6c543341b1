#!/usr/bin/env python
"""The `brixel` command, run from a checkout."""

from inspection.cli import main

if __name__ == "__main__":
    main()
