import os

import pytest
from hypothesis import HealthCheck, settings

from lintfront.index import disk

pytest.register_assert_rewrite("tests.marked")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Lintfront looks for ruff and for packages in the active environment, which would be the one that runs the tests.
for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
    os.environ.pop(variable, None)


@pytest.fixture(autouse=True)
def _configs_settle_at_once(monkeypatch):
    """Each test has just written its configs. A server in a process of its own still waits for them."""
    monkeypatch.setattr(disk, "SETTLING_SECONDS", 0)
    monkeypatch.setattr(disk, "REWRITING_SECONDS", 0)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every editor and every ruff, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("LINTFRONT_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"Skipped, which LINTFRONT_NO_SKIPS forbids: {report.longrepr}"
    return report
