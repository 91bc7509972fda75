"""A new study's git repository. DVC's experiments start from a commit."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

# For a user who has not told git a name.
_NO_AUTHOR = ("-c", "user.name=absa", "-c", "user.email=absa@localhost")


def start_repository(folder: Path, files: Sequence[str | Path]) -> list[str]:
    """Commits only these files, and only to a repository that it has made. Returns notes."""

    def git(*arguments: str | Path) -> int:
        return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).returncode

    # 1 means that the folder is in a repository, which does not ignore it.
    if git("check-ignore", "-q", "dvc.yaml") != 1 and not (folder / ".git").exists():
        git("init", "-q")
        git("add", "--", *files)
        author = _NO_AUTHOR if git("var", "GIT_COMMITTER_IDENT") else ()
        git(*author, "commit", "-q", "-m", "Make the study")
    if git("rev-parse", "-q", "--verify", "HEAD"):
        return ["Its git repository has no commit yet, which `dvc exp run` needs. Make one first."]
    return []
