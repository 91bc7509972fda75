import subprocess

import pytest

from studying import finished_study


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Tests that change anything work on a copy or a clone."""
    return finished_study(tmp_path_factory.mktemp("finished"))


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
