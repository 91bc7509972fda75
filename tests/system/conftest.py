import os
import subprocess

import pytest
from filelock import FileLock

from studying import Study, finished_study


@pytest.fixture(scope="session")
def all_files(tmp_path_factory):
    """The folder that holds every worker's temporary files."""
    base = tmp_path_factory.getbasetemp()
    return base.parent if "PYTEST_XDIST_WORKER" in os.environ else base


@pytest.fixture(scope="session")
def study(all_files, tmp_path_factory):
    """Run once, and copied for each worker. Tests that change anything copy or clone it again."""
    folder = all_files / "finished"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            finished_study(folder)
    return Study(folder / "study", folder / "store").copy(tmp_path_factory.mktemp("own"))


@pytest.fixture(scope="session")
def namespaces():
    """The start of a command that has its own mounts and processes, and no network."""
    command = [
        "unshare",
        "--map-root-user",
        "--mount",
        "--net",
        "--pid",
        "--kill-child",
        "--mount-proc",
    ]
    try:
        subprocess.run([*command, "true"], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("needs Linux user namespaces")
    return command
