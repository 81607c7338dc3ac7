import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.marked")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Lintfront looks for ruff and for packages in the active environment, which would be the one that runs the tests.
for variable in ("VIRTUAL_ENV", "CONDA_PREFIX"):
    os.environ.pop(variable, None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every editor and every ruff, so a skip there means that something went untested."""
    report = yield
    if report.skipped and os.environ.get("LINTFRONT_NO_SKIPS") == "1":
        report.outcome = "failed"
        report.longrepr = f"Skipped, which LINTFRONT_NO_SKIPS forbids: {report.longrepr}"
    return report
