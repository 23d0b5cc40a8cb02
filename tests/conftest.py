import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from derive.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture
def shared_data():
    """Third-party tables and matrices, which are kept outside the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data is absent")
    return folder


@pytest.fixture
def eigenshift():
    """Run the command in this process: eigenshift("show", "q(1)").stdout."""

    def run(*arguments, **options):
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)

    return run


class Copy:
    """A copy of the two packages that a test may damage."""

    def __init__(self, root):
        self.root = root
        for package in "derive", "numeric":
            shutil.copytree(
                Path(__file__).parents[1] / package, root / package, ignore=shutil.ignore_patterns("*.pyc")
            )

    def run(self, *arguments, **environment):
        """Run Python with these arguments, on the copy."""
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **environment}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=self.root, env=environment, capture_output=True, encoding="utf-8")


@pytest.fixture
def copy(tmp_path):
    return Copy(tmp_path)
