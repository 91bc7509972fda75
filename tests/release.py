"""The first release, from git's history. What it documented and stored must keep working."""

import subprocess

import pytest

from helpers import ROOT

RELEASE = "199fd17"


def git(*arguments):
    found = subprocess.run(["git", "cat-file", "-e", f"{RELEASE}^{{commit}}"], cwd=ROOT)
    if found.returncode:
        pytest.skip(f"needs commit {RELEASE}: run `git fetch --unshallow`")
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def released_text(path):
    return git("show", f"{RELEASE}:{path}").decode()


def unpack_release(folder):
    subprocess.run(["tar", "-x", "-C", folder], input=git("archive", RELEASE), check=True)
