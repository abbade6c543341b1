"""Runs pytest on a private PostgreSQL and Redis: `python -m tests.on_services PYTEST_ARGUMENTS`."""

import os
import subprocess
import sys

from tests.inspection.servers import postgresql, redis

if __name__ == "__main__":
    with postgresql() as database, redis() as broker:
        services = {"BRIXEL_TEST_DATABASE_URL": database, "BRIXEL_TEST_BROKER_URL": broker}
        status = subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=os.environ | services)
    sys.exit(status)
