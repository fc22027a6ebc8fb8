import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.command"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("pdflatex") and not shutil.which("pdflatex"):
        if os.environ.get("CI"):
            pytest.fail("pdfLaTeX is not installed, and CI must run its tests")
        pytest.skip("pdfLaTeX is not installed")
