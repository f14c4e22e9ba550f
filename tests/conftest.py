import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from support import corpus, system, validator
from support.driver import Driver

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

AVAILABLE = {
    "corpus": corpus.FOUND,
    "posix": os.name == "posix",
    "linux": sys.platform == "linux",
    "windows": sys.platform == "win32",
    "wine": system.is_wine(),
    "symlinks": system.has_symlinks(),
    "office": bool(shutil.which("soffice")),
    "node": validator.BINARY is not None and bool(shutil.which("node")),
    "browser": bool(shutil.which("chromium")),
}
MISSING = [marker for marker, found in AVAILABLE.items() if not found]


def pytest_configure(config):
    # The tests that need Windows have their own run, under Wine.
    lacking = [marker for marker in MISSING if marker not in ("windows", "wine")]
    if os.environ.get("DOCPATCH_REQUIRE_TOOLS") and lacking:
        raise pytest.UsageError(f"Missing for the full suite: {', '.join(lacking)}")


def pytest_report_header(config):
    return f"left out, as this machine lacks them: {', '.join(MISSING)}" if MISSING else None


def pytest_collection_modifyitems(config, items):
    left_out = [item for item in items if any(item.get_closest_marker(marker) for marker in MISSING)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped:
        report.outcome = "failed"  # A test that cannot run here carries a marker instead.
    return report


@pytest.fixture(autouse=True, scope="session")
def _fixed_dates_and_private_cache(tmp_path_factory):
    os.environ["SOURCE_DATE_EPOCH"] = "1767225600"
    os.environ["DOCPATCH_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def load(tmp_path):
    """Opens bytes, or a copy of a file, as a `Driver`."""
    return lambda source, **options: Driver(tmp_path, source, **options)
