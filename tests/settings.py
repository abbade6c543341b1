"""The real settings on a throwaway home. Workers, which are processes of their own, inherit it."""

import atexit
import os
import re
import shutil
import tempfile

for name in [name for name in os.environ if re.match("BRIXEL_(?!TEST_)", name)]:
    del os.environ[name]
os.environ["BRIXEL_HOME"] = tempfile.mkdtemp(prefix="brixel-test-")
if "BRIXEL_TEST_DATABASE_URL" in os.environ:  # from `make test-services`; each pytest process gets its own
    number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["BRIXEL_DATABASE_URL"] = f"{os.environ['BRIXEL_TEST_DATABASE_URL']}_test_{number}"
    os.environ["BRIXEL_BROKER_URL"] = f"{os.environ['BRIXEL_TEST_BROKER_URL'].removesuffix('0')}{number}"
atexit.register(shutil.rmtree, os.environ["BRIXEL_HOME"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the tests' thread

from inspection.settings import *  # noqa: E402, F403
from inspection.settings import DATABASES, MIDDLEWARE  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MIDDLEWARE = [*MIDDLEWARE, "tests.revisions.watched"]
