"""The real settings on a throwaway home. Workers, which are processes of their own, inherit it."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("BRIXEL_") and name != "BRIXEL_TEST_DATA"]:
    del os.environ[name]
os.environ["BRIXEL_HOME"] = tempfile.mkdtemp(prefix="brixel-test-")
atexit.register(shutil.rmtree, os.environ["BRIXEL_HOME"], ignore_errors=True)
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright runs an event loop in the tests' thread

from inspection.settings import *  # noqa: E402, F403
from inspection.settings import DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
